#include "device/cpu/memory_pool.h"
#include "protocol/messages.h"
#include "runtime/allocations.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace heddle {
namespace {

TEST(MemoryPool, AlignsAndLeavesGapsBetweenAllocations) {
  cpu::MemoryPool pool(256, 1 << 30);
  std::vector<std::span<std::byte>> allocations;
  for (std::size_t size = 1; size < 5 << 20; size += size / 2 + 1) {
    std::byte* memory = pool.allocate(size).value();
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % 256, 0U);
    std::fill_n(memory, size + 256, static_cast<std::byte>(size));
    allocations.emplace_back(memory, size);
  }
  for (const std::span<std::byte> memory : allocations) {
    EXPECT_EQ(memory.front(), static_cast<std::byte>(memory.size()));
    EXPECT_TRUE(pool.deallocate(memory.data()));
    EXPECT_FALSE(pool.deallocate(memory.data()));
  }
  EXPECT_EQ(pool.used(), 0U);
}

TEST(MemoryPool, StaggersLargeBuffers) {
  cpu::MemoryPool pool(256, 1 << 30);
  std::set<std::uintptr_t> offsets;
  for (int count = 0; count < 8; ++count)
    offsets.insert(reinterpret_cast<std::uintptr_t>(pool.allocate(4 << 20).value()) % 4096);
  EXPECT_EQ(offsets.size(), 8U);
}

TEST(MemoryPool, KeepsToItsCapacity) {
  cpu::MemoryPool pool(16, 1000);
  std::byte* first = pool.allocate(600).value();
  EXPECT_FALSE(pool.allocate(600));
  EXPECT_FALSE(pool.allocate(SIZE_MAX));
  pool.deallocate(first);
  EXPECT_EQ(pool.allocate(600).value(), first);
}

TEST(AllocationTable, FindsByAnyInnerAddressAndRefusesOverlaps) {
  std::array<std::byte, 40> memory{};
  AllocationTable table;
  ASSERT_TRUE(table.add({.start = &memory[10], .size = 10}));
  EXPECT_FALSE(table.find(&memory[9]));
  EXPECT_TRUE(table.find(&memory[19]));
  EXPECT_FALSE(table.find(&memory[20]));
  EXPECT_FALSE(table.add({.start = &memory[19], .size = 2}));
  EXPECT_FALSE(table.add({.start = memory.data(), .size = 40}));
  EXPECT_TRUE(table.add({.start = memory.data(), .size = 10}));
  EXPECT_TRUE(table.add({.start = &memory[20], .size = 10}));
}

TEST(AllocationTable, IsCompactOnlyWithoutAHugeAllocation) {
  const cpu::Mapping huge = cpu::Mapping::create(compact_limit, 0).value();
  AllocationTable table;
  table.add({.start = huge.begin(), .size = compact_limit});
  EXPECT_FALSE(table.is_compact());
  table.remove(huge.begin());
  table.add({.start = huge.begin(), .size = compact_limit - 1});
  EXPECT_TRUE(table.is_compact());
}

} // namespace
} // namespace heddle

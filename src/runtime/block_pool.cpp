#include "runtime/block_pool.h"

#include "runtime/runtime.h"

#include <bit>

namespace heddle {

Expected<BlockPool::Block> BlockPool::take(std::size_t bytes) {
  // There are 16 sizes to each doubling. The checker needs the true one.
  if (const std::size_t step = std::max<std::size_t>(256, std::bit_floor(bytes) / 16);
      runtime_.settings().checks.empty() && bytes < device_.properties().memory_bytes)
    bytes = (bytes + step - 1) / step * step;

  std::unique_lock lock(mutex_);
  std::byte* start = nullptr;
  if (const auto found = spare_.find(bytes); found != spare_.end() && !found->second.empty()) {
    start = found->second.back();
    found->second.pop_back();
    usage_.spare_bytes -= bytes;
  } else {
    lock.unlock();
    start = HEDDLE_TRY(runtime_.allocate(device_, bytes, MemoryKind::Device));
    lock.lock();
  }
  usage_.taken_bytes += bytes;
  ++usage_.takings;
  return Block{start, bytes, resets_};
}

void BlockPool::give_back(Block block) {
  std::unique_lock lock(mutex_);
  if (has_outlived_reset(block))
    return;
  spare_[block.bytes].push_back(block.start);
  usage_.taken_bytes -= block.bytes;
  usage_.spare_bytes += block.bytes;
  const bool is_full = usage_.spare_bytes > device_.properties().memory_bytes / 4;
  lock.unlock();
  if (is_full || !runtime_.settings().checks.empty())
    release();
}

bool BlockPool::release() {
  std::unique_lock lock(mutex_);
  if (std::exchange(usage_.spare_bytes, 0) == 0)
    return false;
  const auto spare = std::exchange(spare_, {});
  lock.unlock();
  std::ignore = device_.synchronize();
  for (const auto& [bytes, starts] : spare)
    for (std::byte* start : starts)
      runtime_.deallocate({.start = start, .device = &device_});
  return true;
}

void BlockPool::forget() {
  const std::scoped_lock lock(mutex_);
  spare_.clear();
  usage_ = {.takings = usage_.takings};
  ++resets_;
}

BlockPool::Usage BlockPool::usage() const {
  const std::scoped_lock lock(mutex_);
  return usage_;
}

} // namespace heddle

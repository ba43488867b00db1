#include "support/cache.h"
#include "harness/temporary_folder.h"
#include "support/files.h"

#include <gtest/gtest.h>

#include <thread>

namespace heddle {
namespace {

struct Cache : testing::Test {
  /// All of these keys fall in one subfolder, which gets a sixteenth of the capacity.
  static Digest key(std::uint64_t number) { return {.low = number}; }
  static Bytes filled(std::size_t size, int value) {
    return Bytes(size, static_cast<std::byte>(value));
  }

  TemporaryFolder folder;
  DiskCache cache{folder.path()};
};

TEST_F(Cache, GivesBackWhatAnotherStored) {
  EXPECT_EQ(cache.load(key(1)), std::nullopt);
  std::ignore = cache.store(key(1), filled(100, 7));
  std::ignore = cache.store(key(2), {});
  EXPECT_EQ(DiskCache(folder.path()).load(key(1)), filled(100, 7));
  EXPECT_EQ(cache.load(key(2)), Bytes());
}

TEST_F(Cache, MissesWhenAnyByteIsChangedOrCutOff) {
  std::ignore = cache.store(key(1), filled(20, 7));
  const std::filesystem::path file = folder.files().at(0);
  const Bytes intact = read_file(file).value();
  for (std::size_t index = 0; index < intact.size(); ++index) {
    Bytes changed = intact;
    changed[index] ^= std::byte{1};
    for (const ByteView damaged : {ByteView(changed), ByteView(intact).first(index)}) {
      ASSERT_TRUE(write_file(file, damaged));
      EXPECT_EQ(cache.load(key(1)), std::nullopt) << index;
    }
  }
  std::ignore = cache.store(key(1), filled(20, 8));
  EXPECT_EQ(cache.load(key(1)), filled(20, 8));
}

TEST_F(Cache, MissesAnEntryUnderTheWrongName) {
  std::ignore = cache.store(key(1), filled(20, 7));
  const std::filesystem::path file = folder.files().at(0);
  std::filesystem::rename(file, file.parent_path() / (key(2).hex() + ".entry"));
  EXPECT_EQ(cache.load(key(2)), std::nullopt);
}

TEST_F(Cache, EvictsWhatWasUsedLongestAgoAndNoOtherFiles) {
  const DiskCache small(folder.path(), std::uint64_t{16} * 3500);
  for (const int number : {1, 2, 3})
    std::ignore = small.store(key(number), filled(1000, number));
  const std::filesystem::path stranger = folder.files().at(0).parent_path() / "notes.txt";
  ASSERT_TRUE(write_file(stranger, filled(9000, 0)));
  ASSERT_TRUE(small.load(key(1)));
  std::ignore = small.store(key(4), filled(1000, 4));
  for (const int number : {1, 2, 3, 4})
    EXPECT_EQ(small.load(key(number)).has_value(), number != 2) << number;
  EXPECT_TRUE(std::filesystem::exists(stranger));
}

TEST_F(Cache, OnlyForgetsWhenItCannotWrite) {
  // Permissions would not stop a test that runs as root, but a file in the folder's place does.
  ASSERT_TRUE(write_file(folder.path() / "file", {}));
  for (const DiskCache& unusable : {DiskCache(folder.path() / "file"), DiskCache("")}) {
    std::ignore = unusable.store(key(1), filled(10, 1));
    EXPECT_EQ(unusable.load(key(1)), std::nullopt);
  }
  EXPECT_EQ(folder.files().size(), 1U);
}

TEST_F(Cache, ShowsOnlyWholeEntriesWhileOthersWrite) {
  std::ignore = cache.store(key(1), filled(50000, 0));
  std::vector<std::jthread> threads;
  for (const int value : {1, 2, 3})
    threads.emplace_back([this, value] {
      for (int round = 0; round < 30; ++round) {
        std::ignore = cache.store(key(1), filled(50000, value));
        const Bytes seen = cache.load(key(1)).value_or(Bytes(1));
        EXPECT_TRUE(seen == filled(50000, static_cast<int>(seen.front())));
      }
    });
}

} // namespace
} // namespace heddle

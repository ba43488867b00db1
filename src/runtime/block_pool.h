#pragma once

#include "runtime/device.h"

#include <mutex>
#include <unordered_map>

namespace heddle {

class Runtime;

/// Memory for work in one device's default stream. That work is in order, so a block can be taken
/// again while the work that last used it is still queued.
class BlockPool {
public:
  struct Block {
    std::byte* start = nullptr;
    std::size_t bytes = 0;
    std::uint64_t resets = 0; ///< How many the device had had.
  };

  struct Usage {
    std::uint64_t taken_bytes = 0;
    std::uint64_t spare_bytes = 0;
    std::uint64_t takings = 0;
  };

  BlockPool(Runtime& runtime, Device& device) : runtime_(runtime), device_(device) {}

  /// `bytes` is not 0.
  Expected<Block> take(std::size_t bytes);
  void give_back(Block block);

  /// Waits for the device, and frees the spare blocks. False if there were none.
  bool release();
  /// For a reset, which frees every block.
  void forget();
  bool has_outlived_reset(const Block& block) const { return block.resets != resets_; }

  Usage usage() const;

private:
  Runtime& runtime_;
  Device& device_;
  mutable std::mutex mutex_;
  std::unordered_map<std::size_t, std::vector<std::byte*>> spare_;
  Usage usage_;
  std::atomic<std::uint64_t> resets_ = 0;
};

} // namespace heddle

#pragma once

#include "support/error.h"

#include <atomic>
#include <functional>
#include <mutex>

namespace heddle {

/// The first fault of a device.
class Health {
public:
  /// Cheap enough to ask before each block.
  bool has_failed() const { return failed_.load(std::memory_order_relaxed); }
  Status status() const { return failed_ ? error() : Status(); }

  /// Unless there is a fault already, stops the device, and prints and keeps what `describe`
  /// returns. Nobody learns of the fault before it has been printed.
  bool fail(const std::function<Error()>& describe);
  void clear() { failed_ = false; }

private:
  Status error() const;

  std::atomic<bool> failed_ = false;
  mutable std::mutex mutex_;
  Error error_;
};

} // namespace heddle

#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace heddle::checker {

/// Lets threads in one at a time, in the order in which they came.
class Turnstile {
public:
  void lock();
  void unlock();

private:
  std::mutex mutex_;
  std::condition_variable turned_;
  std::uint64_t issued_ = 0;
  std::uint64_t serving_ = 0;
};

} // namespace heddle::checker

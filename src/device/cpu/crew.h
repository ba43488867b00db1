#pragma once

#include "device/cpu/machine.h"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace heddle::cpu {

/// Threads that sleep until woken, run a shift and sleep again. They are started as needed.
class Crew {
public:
  /// `shift` is called with the thread counted as awake, and must call `clock_off`. Each new thread
  /// first calls `settle_in`.
  Crew(
      const char* name, std::function<void()> shift, void (*settle_in)() = [] {})
      : name_(name), shift_(std::move(shift)), settle_in_(settle_in) {}
  ~Crew();

  int awake() const { return awake_; }

  /// Wakes one thread, unless `most` are awake already.
  bool wake_one(int most);

  /// Stops counting this thread as awake. It should then look once more for work, since whoever
  /// made some a moment ago was counting on it.
  void clock_off() { --awake_; }
  /// Undoes clock_off, unless `most` are awake already.
  bool clock_on(int most);

private:
  void serve();

  const char* name_;
  const std::function<void()> shift_;
  void (*const settle_in_)();
  alignas(cache_line) std::atomic<int> awake_ = 0;

  alignas(cache_line) std::mutex mutex_;
  std::condition_variable called_;
  std::vector<std::thread> threads_;
  int sleepers_ = 0;
  int calls_ = 0;
  bool disbanding_ = false;
};

} // namespace heddle::cpu

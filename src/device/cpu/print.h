// printf in kernels.
#pragma once

#include "runtime/print.h"

#include <atomic>
#include <cstddef>
#include <mutex>
#include <string>

namespace heddle::cpu {

/// Holds kernels' output until the host next waits, so that it appears where it would with a GPU.
class PrintBuffer {
public:
  /// Flushes when the buffer passes `capacity`, where a GPU would lose output.
  void append(std::string_view text, std::size_t capacity);
  void flush() {
    if (!empty_)
      write_out();
  }

private:
  void write_out();

  std::mutex mutex_;
  std::string text_;
  std::atomic<bool> empty_ = true;
};

} // namespace heddle::cpu

#include "device/cpu/print.h"

#include <cstdio>

namespace heddle::cpu {

void PrintBuffer::append(std::string_view text, std::size_t capacity) {
  std::unique_lock lock(mutex_);
  text_ += text;
  empty_ = false;
  if (text_.size() > capacity) {
    lock.unlock();
    write_out();
  }
}

void PrintBuffer::write_out() {
  const std::scoped_lock lock(mutex_);
  std::fwrite(text_.data(), 1, text_.size(), stdout);
  std::fflush(stdout);
  text_.clear();
  empty_ = true;
}

} // namespace heddle::cpu

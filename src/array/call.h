// Blaming errors on the user's line.
#pragma once

#include "api/native/bridge.h"

#include <fmt/ranges.h>
#include <heddle/array/array.h>

namespace heddle::arrays {

/// Marks a public function. They call each other, and errors belong to the outermost.
class Call {
public:
  Call(const char* name, Site site) : name_(name), site_(site) {
    if (!outermost)
      outermost = this;
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    if (outermost == this)
      outermost = nullptr;
  }

  static Site site() { return outermost ? outermost->site_ : Site{}; }
  [[noreturn]] static void raise(heddle::Error error);

private:
  static inline thread_local const Call* outermost = nullptr;

  const char* name_;
  Site site_;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  Call::raise({ErrorCode::InvalidValue, fmt::format(format, std::forward<Args>(args)...)});
}

template <class T> T check(Expected<T> result) {
  if (!result)
    Call::raise(std::move(result.error()));
  return heddle::detail::take(std::move(result));
}

} // namespace heddle::arrays

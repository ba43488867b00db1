// Exceptions, and checks that work both on the host and in kernels.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#ifdef __HEDDLE_NATIVE__
#include "../kernel/dialect.h"
/// Only for functions that use the dialect; any other runs anywhere without being marked.
#define HEDDLE_ANYWHERE __attribute__((host, device))
#else
#define HEDDLE_ANYWHERE
#endif

#define HEDDLE_API __attribute__((visibility("default")))

namespace heddle::native {

using Index = std::int64_t;

/// A line of the program. As a default argument, it is that of the call.
struct Site {
  static constexpr Site here(const char* file = __builtin_FILE(),
                             unsigned line = __builtin_LINE()) {
    return {file, line};
  }

  const char* file;
  unsigned line;
};

class HEDDLE_API Error : public std::runtime_error {
public:
  enum class Kind {
    InvalidArgument,
    OutOfMemory,
    NotSupported,
    CompileFailed,
    KernelFault,
    System
  };

  Error(Kind kind, const std::string& message, std::string kernel, std::string file, unsigned line);
  ~Error() override;

  Kind kind() const { return kind_; }
  /// Empty unless a kernel failed, or could not be launched.
  const std::string& kernel() const { return kernel_; }
  /// Where the kernel failed, or else the call that did. They are empty and 0 if that is unknown.
  const std::string& file() const { return file_; }
  unsigned line() const { return line_; }

private:
  Kind kind_;
  std::string kernel_;
  std::string file_;
  unsigned line_;
};

namespace detail {

/// Throws an InvalidArgument.
[[noreturn]] HEDDLE_API void refuse(const std::string& message, Site site);

/// Throws on the host, and stops the device in a kernel.
HEDDLE_ANYWHERE inline void require(bool condition, const char* complaint, Site site) {
  if (condition)
    return;
#ifdef __HEDDLE_DEVICE_PASS__
  __heddle_fail_assertion(complaint, site.file, site.line, "");
#else
  refuse(complaint, site);
#endif
}

} // namespace detail
} // namespace heddle::native

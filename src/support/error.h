// How failures travel. An Error is something a user can act on; a failed HEDDLE_ASSERT is a bug in
// Heddle.
#pragma once

#include "support/source_location.h"

#include <fmt/format.h>
#include <tl/expected.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace heddle {

/// What went wrong, as finely as some API needs to tell its caller.
enum class ErrorCode : std::uint8_t {
  InvalidValue,
  InvalidDevice,
  InvalidHandle,
  InvalidLaunch,
  LaunchTooLarge,
  TooManyBlocks,
  TooManyChildren,
  WhileCapturing,
  CaptureSpoilt,
  WaitsForCapture,
  InvalidImage,
  InvalidPtx,
  UnknownKernel,
  NotFound,
  NotSupported,
  OutOfMemory,
  CompileFailed,
  CompilerCrashed,
  IllegalAddress,
  StackOverflow,
  AssertFailed,
  KernelTrapped,
  MisalignedAddress,
  Timeout,
  DeviceFailed,
  ShuttingDown, ///< The process is ending, and a driver has gone already.
  System,
};

/// Whether a running kernel did something wrong.
constexpr bool is_kernel_fault(ErrorCode code) {
  using enum ErrorCode;
  return code == IllegalAddress || code == StackOverflow || code == AssertFailed ||
         code == KernelTrapped || code == MisalignedAddress || code == Timeout;
}

struct Error {
  ErrorCode code = ErrorCode::System;
  std::string message;
  // For a kernel's fault. The message says the same.
  std::string kernel{};
  SourceLocation location{};
};

template <class T> using Expected = tl::expected<T, Error>;
using Status = Expected<void>;

template <class... Args>
[[nodiscard]] tl::unexpected<Error> user_error(ErrorCode code, fmt::format_string<Args...> format,
                                               Args&&... args) {
  return tl::unexpected(Error{code, fmt::format(format, std::forward<Args>(args)...)});
}

/// "<action>: <what errno says>".
[[nodiscard]] tl::unexpected<Error> errno_error(std::string_view action);

[[noreturn]] void internal_error(const char* file, int line, const char* what);

namespace detail {
template <class T> T take(Expected<T>&& result) { return *std::move(result); }
inline void take(Status&&) {}
} // namespace detail

} // namespace heddle

/// The value of an Expected, or a return from the enclosing function with its error.
#define HEDDLE_TRY(...)                                                                            \
  ({                                                                                               \
    auto heddle_result = (__VA_ARGS__);                                                            \
    if (!heddle_result)                                                                            \
      return tl::unexpected(std::move(heddle_result.error()));                                     \
    ::heddle::detail::take(std::move(heddle_result));                                              \
  })

#define HEDDLE_ASSERT(...)                                                                         \
  ((__VA_ARGS__) ? void() : ::heddle::internal_error(__FILE_NAME__, __LINE__, #__VA_ARGS__))
#define HEDDLE_UNREACHABLE(what) ::heddle::internal_error(__FILE_NAME__, __LINE__, what)

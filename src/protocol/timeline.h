#pragma once

#include <cstdint>
#include <string>

namespace heddle {

/// A profiled process leaves a list of these, encoded, in a file for `heddle profile` to read.
struct Span {
  enum class Kind : std::uint8_t { Kernel, Compile, Copy, Fill, Range, Mark };

  Kind kind = Kind::Kernel;
  std::string name;
  std::uint64_t track = 0; ///< A stream's number for work in one; else a thread's.
  std::int64_t start = 0;  ///< In nanoseconds of the system's steady clock.
  std::int64_t end = 0;
  std::uint64_t bytes = 0;
  std::string form = {}; ///< Of a kernel's code, such as "SIMD".

  bool is_in_stream() const {
    return kind == Kind::Kernel || kind == Kind::Copy || kind == Kind::Fill;
  }
};

} // namespace heddle

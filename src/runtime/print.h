// The text of a kernel's printf.
#pragma once

#include <cstddef>
#include <string>

namespace heddle {

struct Printed {
  std::string text;
  int argument_count = 0;
};

/// Formats by CUDA's rules. Each argument is promoted and lies at its natural alignment. What is
/// not a valid conversion is copied as it stands. If `texts` is given, it holds the string of each
/// %s that is not null, one after another, and their addresses are not followed.
Printed format_print(const char* format, const std::byte* arguments, const char* texts = nullptr);

} // namespace heddle

#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace heddle {

/// Empty unless all of `text` is a decimal number that fits.
inline std::optional<unsigned> parse_unsigned(std::string_view text) {
  unsigned number = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  if (failure != std::errc() || end != text.end())
    return std::nullopt;
  return number;
}

} // namespace heddle

#pragma once

#include <string_view>

namespace heddle {

/// Some editors begin a file in UTF-8 with one.
inline std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

} // namespace heddle

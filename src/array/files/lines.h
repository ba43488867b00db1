// Text files, as people save them.
#pragma once

#include "array/files/binary.h"
#include "support/text.h"

#include <charconv>

namespace heddle::arrays {

struct Line {
  Index number; ///< From 1.
  std::string_view text;
};

/// A file in UTF-8, perhaps with a byte-order mark, whose lines end in CR, LF or both.
class Lines {
public:
  explicit Lines(const InputFile& file)
      : text_(file.read_text(0, file.size())), rest_(without_byte_order_mark(text_)) {
    if (text_.find('\0') != std::string::npos)
      refuse("'{}' is not text in UTF-8", file.name());
  }
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;

  std::optional<Line> next() {
    if (rest_.empty())
      return std::nullopt;
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : !rest_.empty());
    return Line{++count_, line};
  }

private:
  std::string text_;
  std::string_view rest_;
  Index count_ = 0;
};

template <class Number> std::optional<Number> parse_number(std::string_view word) {
  const char* end = word.data() + word.size();
  const bool has_plus = word.starts_with('+') && !word.starts_with("+-");
  Number value{};
  const std::from_chars_result read = std::from_chars(word.data() + has_plus, end, value);
  return read.ec == std::errc() && read.ptr == end ? std::optional(value) : std::nullopt;
}

} // namespace heddle::arrays

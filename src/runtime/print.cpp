#include "runtime/print.h"

#include <cstdio>
#include <cstring>
#include <utility>

namespace heddle {
namespace {

class PrintFormatter {
public:
  PrintFormatter(const char* format, const std::byte* arguments, const char* texts)
      : rest_(format), arguments_(arguments), texts_(texts) {}

  Printed run() && {
    while (!rest_.empty()) {
      printed_.text += take(rest_.find('%'));
      if (!rest_.empty())
        convert();
    }
    return std::move(printed_);
  }

private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_any_of(std::string_view letters) {
    return take(rest_.find_first_not_of(letters));
  }
  bool accept(char letter) { return rest_.starts_with(letter) && !take(1).empty(); }

  template <class T> T next_argument() {
    T value;
    offset_ = __builtin_align_up(offset_, sizeof value);
    std::memcpy(static_cast<void*>(&value), arguments_ + offset_, sizeof value);
    offset_ += sizeof value;
    ++printed_.argument_count;
    return value;
  }

  const char* next_text() {
    const char* text = next_argument<const char*>();
    return text && texts_ ? std::exchange(texts_, texts_ + std::strlen(texts_) + 1) : text;
  }

  std::string take_number() {
    return accept('*') ? std::to_string(next_argument<int>())
                       : std::string(take_any_of("0123456789"));
  }

  /// %[flags][width][.precision][size]type
  void convert() {
    const char* start = rest_.data();
    std::string spec(take(1));
    spec += take_any_of("#0-+ ");
    spec += take_number();
    if (accept('.'))
      if (const std::string precision = take_number(); !precision.starts_with('-'))
        spec += '.' + precision;
    const std::string_view size = take_any_of("hlLjzt");
    const char type = rest_.empty() ? '\0' : take(1).front();
    const auto is_one_of = [type](std::string_view types) {
      return types.find(type) != std::string_view::npos;
    };

    if (is_one_of("diouxX") && (size.empty() || size == "h" || size == "hh"))
      append(spec.append(size) + type, next_argument<int>());
    else if (is_one_of("diouxX"))
      append(spec + "ll" + type, next_argument<long long>());
    else if (is_one_of("aAeEfFgG"))
      append(spec + type, next_argument<double>());
    else if (type == 'c')
      append(spec + type, next_argument<int>());
    else if (type == 'p')
      append(spec + type, next_argument<const void*>());
    else if (type == 's')
      append(spec + type, next_text());
    else if (type == '%')
      printed_.text += '%';
    else
      printed_.text.append(start, rest_.data() - start);
  }

  void append(const std::string& spec, auto value) {
    const int length = std::snprintf(nullptr, 0, spec.c_str(), value);
    if (length <= 0)
      return;
    const std::size_t start = printed_.text.size();
    printed_.text.resize(start + length);
    std::snprintf(&printed_.text[start], length + 1, spec.c_str(), value);
  }

  std::string_view rest_;
  const std::byte* arguments_;
  const char* texts_;
  std::size_t offset_ = 0;
  Printed printed_;
};

} // namespace

Printed format_print(const char* format, const std::byte* arguments, const char* texts) {
  return PrintFormatter(format, arguments, texts).run();
}

} // namespace heddle

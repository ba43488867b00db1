#include "array/print.h"

#include "array/operands.h"

#include <charconv>
#include <ostream>

namespace heddle::arrays {
namespace {

template <class T> std::vector<std::string> spell_as(const Array& x, auto spell) {
  std::vector<std::string> words;
  for (const T value : x.to_vector<T>())
    words.push_back(spell(value));
  return words;
}

std::string spell_narrow(float value, Dtype type) {
  double shortest = value;
  for (int digits = 5; digits > 0 && std::isfinite(value); --digits) {
    const std::string word = fmt::format("{:.{}g}", value, digits);
    double rounded = 0;
    std::from_chars(word.data(), word.data() + word.size(), rounded);
    if (element_of(rounded, type) == element_of(value, type))
      shortest = rounded;
  }
  return fmt::format("{}", shortest);
}

/// As a view, so that nothing between them is computed.
Array both_ends(Array x, int axis, Index count) {
  Extents shape = shape_of(x);
  Extents split = shape;
  Links links = identity_links(x.ndim());
  for (Link& link : links)
    link.from += link.from >= axis;
  links.push_back({axis, axis, shape[axis] - count});
  split[axis] = count;
  split.insert(split.begin() + axis, 2);
  shape[axis] = 2 * count;
  return reshaped(view(std::move(x), std::move(split), std::move(links)), std::move(shape));
}

/// Lays out the words of an array whose long axes may have lost their middles.
class Printer {
public:
  static constexpr Index edge = 3;

  Printer(const Extents& whole, const Array& shown)
      : whole_(whole), shown_(shape_of(shown)), words_(spell_elements(shown)),
        width_(std::ranges::max(words_, {}, &std::string::size).size()) {}

  void print(int axis) {
    if (axis == rank_of(shown_)) {
      text += fmt::format("{:>{}}", words_[next_++], width_);
      return;
    }
    const int inner_axes = rank_of(shown_) - axis - 1;
    const std::string gap =
        inner_axes == 0 ? " " : std::string(inner_axes, '\n') + std::string(axis + 1, ' ');
    text += '[';
    for (Index index = 0; index < shown_[axis]; ++index) {
      text += index > 0 ? gap : "";
      text += index == edge && shown_[axis] < whole_[axis] ? "..." + gap : "";
      print(axis + 1);
    }
    text += ']';
  }

  std::string text;

private:
  const Extents& whole_;
  const Extents& shown_;
  std::vector<std::string> words_;
  std::size_t width_;
  std::size_t next_ = 0;
};

} // namespace

std::vector<std::string> spell_elements(const Array& x) {
  const auto plainly = [](auto value) { return fmt::format("{}", value); };
  const auto in_parts = [](auto value) {
    return fmt::format("{}{:+}j", value.real(), value.imag());
  };
  switch (const Dtype type = x.dtype()) {
  case bool_: return spell_as<bool>(x, plainly);
  case uint64: return spell_as<std::uint64_t>(x, plainly);
  case float16:
  case bfloat16:
    return spell_as<float>(x, [type](float value) { return spell_narrow(value, type); });
  case float32: return spell_as<float>(x, plainly);
  case float64: return spell_as<double>(x, plainly);
  case complex64: return spell_as<std::complex<float>>(x, in_parts);
  case complex128: return spell_as<std::complex<double>>(x, in_parts);
  default: return spell_as<std::int64_t>(x, plainly);
  }
}

std::string to_string(Operand x) {
  const Call call("to_string", x.site);
  const Array whole = array_of(x);
  if (whole.size() == 0)
    return "[]";
  Array shown = whole;
  for (int axis = 0; axis < whole.ndim() && whole.size() > 1000; ++axis)
    if (whole.extent(axis) > 2 * Printer::edge)
      shown = both_ends(std::move(shown), axis, Printer::edge);
  Printer printer(shape_of(whole), shown);
  printer.print(0);
  return std::move(printer.text);
}

std::string to_string(const Shape& shape) { return text_of(extents_of(shape)); }

std::ostream& operator<<(std::ostream& stream, const Array& x) {
  return stream << to_string(Operand(x, {}));
}
std::ostream& operator<<(std::ostream& stream, const Shape& shape) {
  return stream << to_string(shape);
}
std::ostream& operator<<(std::ostream& stream, Dtype type) { return stream << name_of(type); }

} // namespace heddle::arrays

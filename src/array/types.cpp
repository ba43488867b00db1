#include "array/operands.h"

#include <map>
#include <ranges>

namespace heddle::arrays {

Array astype(Operand x, Dtype type) {
  const Call call("astype", x.site);
  return converted(array_of(x), type);
}

Dtype result_type(Dtype left, Dtype right) {
  const auto [low, high] = std::minmax(left, right);
  if (low == high || low == bool_)
    return high;
  if (is_integer(high)) {
    if (is_signed_integer(low) == is_signed_integer(high))
      return high;
    return high == uint64 ? float64 : std::max(low, integer_type(2 * itemsize(high), true));
  }
  if (high == bfloat16)
    return itemsize(low) == 1 ? bfloat16 : std::max(floating(low), float32);
  const Dtype part = std::max(real_type(floating(low)), real_type(high));
  return !is_complex(high) ? part : part == float64 ? complex128 : complex64;
}

bool can_cast(Dtype from, Dtype to) { return result_type(from, to) == to; }

bool isdtype(Dtype type, const std::string& kind, Site site) {
  const Call call("isdtype", site);
  const std::map<std::string, bool> kinds{{"bool", type == bool_},
                                          {"signed integer", is_signed_integer(type)},
                                          {"unsigned integer", is_unsigned_integer(type)},
                                          {"integral", is_integer(type)},
                                          {"real floating", is_real_floating(type)},
                                          {"complex floating", is_complex(type)},
                                          {"numeric", type != bool_}};
  if (!kinds.contains(kind))
    refuse("'{}' is none of '{}'", kind, fmt::join(std::views::keys(kinds), "', '"));
  return kinds.at(kind);
}

FloatInfo finfo(Dtype type, Site site) {
  const Call call("finfo", site);
  if (!is_floating(type))
    refuse("{} is not a floating type", name_of(type));
  type = real_type(type);
  const int bits = 8 * itemsize(type);
  const int fraction_bits = std::array{10, 7, 23, 52}[type - float16];
  const int bias = (1 << (bits - fraction_bits - 2)) - 1;
  const double eps = std::ldexp(1, -fraction_bits);
  const double most = std::ldexp(2 - eps, bias);
  return {bits, eps, most, -most, std::ldexp(1, 1 - bias), type};
}

IntegerInfo iinfo(Dtype type, Site site) {
  const Call call("iinfo", site);
  if (!is_integer(type))
    refuse("{} is not an integer type", name_of(type));
  const int bits = 8 * itemsize(type);
  const std::uint64_t most = UINT64_MAX >> (64 - bits + is_signed_integer(type));
  return {bits, most, is_signed_integer(type) ? static_cast<std::int64_t>(~most) : 0, type};
}

} // namespace heddle::arrays

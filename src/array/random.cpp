#include "array/operands.h"

#include <numbers>

namespace heddle::arrays {
namespace {

/// The top bits of each word, as a fraction that `type` holds exactly.
Array fraction_of(const Array& bits, Dtype type) {
  const double last_digit = finfo(type).eps / 2;
  const Array digits = bits >> (64 + std::ilogb(last_digit));
  return converted(
      converted(converted(digits, type == float64 ? int64 : int32), accumulating(type)) *
          last_digit,
      type);
}

} // namespace

Array Generator::bits(const Shape& shape) {
  Engine& engine = Engine::of(device_);
  const Array numbers = converted(positions(engine, extents_of(shape)), uint64) + drawn_;
  drawn_ += numbers.size();
  return apply(Operation::Random, uint64, constant(engine, seed_, uint64), numbers);
}

Array Generator::uniform(const Shape& shape, Dtype type, Site site) {
  const Call call("uniform", site);
  Array first = fraction_of(bits(shape), real_type(type));
  return is_complex(type) ? complex_of(std::move(first), uniform(shape, real_type(type))) : first;
}

// By Box and Muller's method. One word is enough for both halves of a float.
Array Generator::normal(const Shape& shape, Dtype type, Site site) {
  const Call call("normal", site);
  const Dtype part = accumulating(finfo(type).dtype);
  const Array first = bits(shape);
  const Array radius = sqrt(log(1 - fraction_of(first, part)) * (is_complex(type) ? -1 : -2));
  const Array angle =
      fraction_of(part == float64 ? bits(shape) : first << 32, part) * (2 * std::numbers::pi);
  return is_complex(type) ? complex_of(radius * cos(angle), radius * sin(angle))
                          : converted(radius * cos(angle), type);
}

Array Generator::integers(Index low, Index high, const Shape& shape, Dtype type, Site site) {
  const Call call("integers", site);
  const IntegerInfo limits = type == bool_ ? IntegerInfo{.max = 1} : iinfo(type);
  if (low >= high || low < limits.min || std::cmp_greater(high - 1, limits.max))
    refuse("{} has no range from {} to just below {}", name_of(type), low, high);
  const auto start = static_cast<std::uint64_t>(low);
  return converted(bits(shape) % (high - start) + start, type);
}

Array Generator::permutation(Index count, Site site) {
  const Call call("permutation", site);
  return argsort(bits({count}));
}

} // namespace heddle::arrays

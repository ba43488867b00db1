// Functions of each element. Operands are broadcast together, and promoted to one type.
#pragma once

#include "array.h"

#pragma GCC visibility push(default)
namespace heddle::arrays {

// Integers wrap round, and dividing one by zero gives 0.

Array abs(Operand x);
Array negative(Operand x);
Array positive(Operand x);
Array sign(Operand x);
Array square(Operand x);
Array reciprocal(Operand x);
Array ceil(Operand x);
Array floor(Operand x);
Array round(Operand x);
Array trunc(Operand x);
Array conj(Operand x);
Array real(Operand x);
Array imag(Operand x);
Array add(Operand x, Operand y);
Array subtract(Operand x, Operand y);
Array multiply(Operand x, Operand y);
Array divide(Operand x, Operand y);
Array floor_divide(Operand x, Operand y);
Array remainder(Operand x, Operand y);
Array pow(Operand x, Operand y);
Array maximum(Operand x, Operand y);
Array minimum(Operand x, Operand y);
/// Write `{}` for a bound that is left out. The result has the type of `x`.
Array clip(Operand x, std::optional<Operand> least, std::optional<Operand> greatest = {});

// These turn integers into the smallest floats that hold them.

Array sqrt(Operand x);
Array exp(Operand x);
Array expm1(Operand x);
Array log(Operand x);
Array log1p(Operand x);
Array log2(Operand x);
Array log10(Operand x);
Array sin(Operand x);
Array cos(Operand x);
Array tan(Operand x);
Array asin(Operand x);
Array acos(Operand x);
Array atan(Operand x);
Array sinh(Operand x);
Array cosh(Operand x);
Array tanh(Operand x);
Array asinh(Operand x);
Array acosh(Operand x);
Array atanh(Operand x);
Array atan2(Operand x, Operand y);
Array copysign(Operand x, Operand y);
Array hypot(Operand x, Operand y);
Array logaddexp(Operand x, Operand y);
Array nextafter(Operand x, Operand y);

// These give bools.

Array isfinite(Operand x);
Array isinf(Operand x);
Array isnan(Operand x);
Array signbit(Operand x);
Array logical_not(Operand x);
Array equal(Operand x, Operand y);
Array not_equal(Operand x, Operand y);
Array less(Operand x, Operand y);
Array less_equal(Operand x, Operand y);
Array greater(Operand x, Operand y);
Array greater_equal(Operand x, Operand y);
Array logical_and(Operand x, Operand y);
Array logical_or(Operand x, Operand y);
Array logical_xor(Operand x, Operand y);

Array bitwise_invert(Operand x);
Array bitwise_and(Operand x, Operand y);
Array bitwise_or(Operand x, Operand y);
Array bitwise_xor(Operand x, Operand y);
Array bitwise_left_shift(Operand x, Operand y);
Array bitwise_right_shift(Operand x, Operand y);

Array where(Operand condition, Operand x, Operand y);

namespace detail {
/// `x = function(x, y)`, if that keeps the shape of `x` and the kind of its type.
Array& update(Array& x, Array (*function)(Operand, Operand), Operand y);
} // namespace detail

#pragma GCC visibility pop

inline Array operator+(Operand x) { return positive(std::move(x)); }
inline Array operator-(Operand x) { return negative(std::move(x)); }
inline Array operator~(Operand x) { return bitwise_invert(std::move(x)); }

#define HEDDLE_OPERATOR(symbol, function)                                                          \
  inline Array operator symbol(Operand x, Operand y) {                                             \
    return function(std::move(x), std::move(y));                                                   \
  }
#define HEDDLE_OPERATORS(symbol, function)                                                         \
  HEDDLE_OPERATOR(symbol, function)                                                                \
  inline Array& operator symbol## = (Array & x, Operand y) {                                       \
    return detail::update(x, function, std::move(y));                                              \
  }                                                                                                \
  inline Array& operator symbol## = (Selection && part, Operand y) {                               \
    const Site site = y.site;                                                                      \
    Array values = std::move(static_cast<Array&>(part));                                           \
    detail::update(values, function, std::move(y));                                                \
    return std::move(part) = Operand(std::move(values), site);                                     \
  }

HEDDLE_OPERATORS(+, add)
HEDDLE_OPERATORS(-, subtract)
HEDDLE_OPERATORS(*, multiply)
HEDDLE_OPERATORS(/, divide)
HEDDLE_OPERATORS(%, remainder)
HEDDLE_OPERATORS(&, bitwise_and)
HEDDLE_OPERATORS(|, bitwise_or)
HEDDLE_OPERATORS(^, bitwise_xor)
HEDDLE_OPERATORS(<<, bitwise_left_shift)
HEDDLE_OPERATORS(>>, bitwise_right_shift)
HEDDLE_OPERATOR(==, equal)
HEDDLE_OPERATOR(!=, not_equal)
HEDDLE_OPERATOR(<, less)
HEDDLE_OPERATOR(<=, less_equal)
HEDDLE_OPERATOR(>, greater)
HEDDLE_OPERATOR(>=, greater_equal)

#undef HEDDLE_OPERATORS
#undef HEDDLE_OPERATOR

} // namespace heddle::arrays

// Conversions with an explicit rounding mode, and reinterpretations of bits.
#pragma once

#include "rounding.h"

namespace heddle::builtin {

template <Rounding mode, class Real> HEDDLE_INLINE Real rounded_whole(Real x) {
  if constexpr (mode == Rounding::rn)
    return __builtin_elementwise_roundeven(x);
  else if constexpr (mode == Rounding::ru)
    return __builtin_elementwise_ceil(x);
  else if constexpr (mode == Rounding::rd)
    return __builtin_elementwise_floor(x);
  else
    return x; // The cast that follows truncates.
}

/// Saturates, as every cast in device code does. NaN gives 0 between 32-bit types, and otherwise
/// the integer with only its top bit set.
template <Rounding mode, class Integer, class Real> HEDDLE_INLINE Integer to_integer(Real x) {
  if (sizeof(Integer) + sizeof(Real) > 8 && __builtin_isnan(x))
    return Integer(1ULL << (8 * sizeof(Integer) - 1));
  return Integer(rounded_whole<mode>(x));
}

template <Rounding mode, class Real, class Source> HEDDLE_INLINE Real to_real(Source x) {
  Real nearest = Real(x);
  if constexpr (__is_integral(Source)) {
    // The largest integers round up to a power of two that does not convert back.
    const Real limit = Real(1ULL << (8 * sizeof(Source) - 1)) * (__is_signed(Source) ? 1 : 2);
    if (nearest == limit)
      return redirect<mode>(nearest, -1);
  }
  return redirect<mode>(nearest, compare(x, Source(nearest)));
}

} // namespace heddle::builtin

#define HEDDLE_CONVERSION(mode, name, convert, From, To)                                           \
  HEDDLE_INTRINSIC To name##_##mode(From x) {                                                      \
    return heddle::builtin::convert<heddle::builtin::Rounding::mode, To>(x);                       \
  }

#define HEDDLE_CONVERSIONS(Real, integer, Integer)                                                 \
  HEDDLE_FOR_EACH_ROUNDING(HEDDLE_CONVERSION, __##Real##2##integer, to_integer, Real, Integer)     \
  HEDDLE_FOR_EACH_ROUNDING(HEDDLE_CONVERSION, __##integer##2##Real, to_real, Integer, Real)

HEDDLE_CONVERSIONS(float, int, int)
HEDDLE_CONVERSIONS(float, uint, unsigned)
HEDDLE_CONVERSIONS(float, ll, long long)
HEDDLE_CONVERSIONS(float, ull, unsigned long long)
HEDDLE_CONVERSIONS(double, int, int)
HEDDLE_CONVERSIONS(double, uint, unsigned)
HEDDLE_CONVERSIONS(double, ll, long long)
HEDDLE_CONVERSIONS(double, ull, unsigned long long)
HEDDLE_FOR_EACH_ROUNDING(HEDDLE_CONVERSION, __double2float, to_real, double, float)

#define HEDDLE_REINTERPRETATION(name, From, To)                                                    \
  HEDDLE_INTRINSIC To name(From x) { return __builtin_bit_cast(To, x); }

HEDDLE_REINTERPRETATION(__float_as_int, float, int)
HEDDLE_REINTERPRETATION(__float_as_uint, float, unsigned)
HEDDLE_REINTERPRETATION(__int_as_float, int, float)
HEDDLE_REINTERPRETATION(__uint_as_float, unsigned, float)
HEDDLE_REINTERPRETATION(__double_as_longlong, double, long long)
HEDDLE_REINTERPRETATION(__longlong_as_double, long long, double)

HEDDLE_INTRINSIC int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
HEDDLE_INTRINSIC int __double2loint(double x) { return int(__double_as_longlong(x)); }
HEDDLE_INTRINSIC double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | unsigned(low));
}

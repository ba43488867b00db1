// The functions whose results are exact: taking numbers apart, scaling them, and remainders.

#include "real.h"

namespace heddle::math {
namespace {

template <class Real> Real frexp(Real x, int* exponent) {
  const bool subnormal = abs(x) < smallest_normal<Real>;
  const Bits<Real> bits = bits_of(abs(subnormal ? x * two_to<Real>(64) : x));
  const int field = int(bits >> fraction_bits<Real>);
  const Real fraction =
      from_bits<Real>(bits - (Bits<Real>(field) << fraction_bits<Real>)+bits_of(Real(0.5)));
  *exponent = is_finite_nonzero(x) ? field - (bias<Real> - 1) - (subnormal ? 64 : 0) : 0;
  return is_finite_nonzero(x) ? copysign(fraction, x) : x;
}

/// Only the last product can round, so a subnormal result is rounded once.
template <class Real> Real ldexp(Real x, int exponent) {
  int own = 0;
  const Real fraction = frexp(x, &own);
  const int total = within(own + within(exponent, 4 * bias<Real>), 3 * bias<Real> / 2);
  return fraction * two_to<Real>(total / 2) * two_to<Real>(total - total / 2);
}

template <class Real> int ilogb(Real x) {
  int exponent = 0;
  frexp(x, &exponent);
  if (is_finite_nonzero(x))
    return exponent - 1;
  return abs(x) == infinity<Real> ? __INT_MAX__ : -__INT_MAX__ - 1;
}

template <class Real> Real logb(Real x) {
  if (is_finite_nonzero(x))
    return Real(ilogb(x));
  return x == 0 ? -infinity<Real> : abs(x);
}

template <class Real> Real modf(Real x, Real* whole) {
  *whole = trunc(x);
  return copysign(x == trunc(x) ? 0 : x - trunc(x), x);
}

template <class Real> Real fdim(Real x, Real y) { return x <= y ? 0 : x - y; }

template <class Real> Real nextafter(Real from, Real towards) {
  if (is_nan(from) || is_nan(towards))
    return from + towards;
  if (from == towards)
    return towards;
  if (from == 0)
    return copysign(from_bits<Real>(1), towards);
  return from_bits<Real>((from < towards) == (from > 0) ? bits_of(from) + 1 : bits_of(from) - 1);
}

/// Up to this, a rounded quotient is at most one too large.
template <class Real> constexpr Real short_quotient = two_to<Real>(fraction_bits<Real>);

template <class Real> Real short_modulo(Real dividend, Real divisor) {
  const Real rest = fma(-trunc(dividend / divisor), divisor, dividend);
  return rest < 0 ? rest + divisor : rest;
}

/// Long division, by multiples of the divisor that each leave a short quotient.
template <class Real> HEDDLE_RARE Real long_modulo(Real dividend, Real divisor) {
  if (!(dividend < infinity<Real> && divisor > 0))
    return not_a_number<Real>;
  while (dividend >= divisor) {
    const int gap = ilogb(dividend) - ilogb(divisor) - (fraction_bits<Real> - 1);
    dividend = short_modulo(dividend, ldexp(divisor, at_least(gap, 0)));
  }
  return dividend;
}

template <class Real> Real fmod(Real x, Real y) {
  if (!(abs(x) / abs(y) < short_quotient<Real> && abs(y) < infinity<Real>)) [[unlikely]]
    return copysign(long_modulo(abs(x), abs(y)), x);
  return copysign(short_modulo(abs(x), abs(y)), x);
}

/// Gives the three low bits of the quotient, as CUDA does.
template <class Real> Real remquo(Real x, Real y, int* quotient) {
  const Real divisor = abs(y);
  Real rest = fmod(abs(x), 8 * divisor);
  int count = 0;
#pragma unroll
  for (int multiple = 4; multiple > 0; multiple /= 2) {
    if (rest >= Real(multiple) * divisor) {
      rest -= Real(multiple) * divisor;
      count += multiple;
    }
  }
  if (rest > divisor - rest || (rest == divisor - rest && count % 2 == 1)) {
    rest -= divisor;
    ++count;
  }
  *quotient = is_negative(x) == is_negative(y) ? count % 8 : -(count % 8);
  return is_negative(x) ? -rest : rest;
}

template <class Real> Real remainder(Real x, Real y) {
  int quotient = 0;
  return remquo(x, y, &quotient);
}

} // namespace

#define HEDDLE_MATH_PARTS(Real, f)                                                                 \
  HEDDLE_MATH(Real, frexp##f, Real x, int* exponent) { return frexp(x, exponent); }                \
  HEDDLE_MATH(Real, ldexp##f, Real x, int exponent) { return ldexp(x, exponent); }                 \
  HEDDLE_MATH(Real, scalbn##f, Real x, int exponent) { return ldexp(x, exponent); }                \
  HEDDLE_MATH(Real, scalbln##f, Real x, long exponent) {                                           \
    return ldexp(x, int(within(exponent, __INT_MAX__)));                                           \
  }                                                                                                \
  HEDDLE_MATH(int, ilogb##f, Real x) { return ilogb(x); }                                          \
  HEDDLE_MATH(Real, modf##f, Real x, Like<Real>* whole) { return modf(x, whole); }                 \
  HEDDLE_MATH(Real, remquo##f, Real x, Real y, int* quotient) { return remquo(x, y, quotient); }

HEDDLE_MATH_PARTS(float, f)
HEDDLE_MATH_PARTS(double, )
HEDDLE_MATH_UNARY(logb)
HEDDLE_MATH_BINARY(fdim)
HEDDLE_MATH_BINARY(nextafter)
HEDDLE_MATH_BINARY(fmod)
HEDDLE_MATH_BINARY(remainder)

} // namespace heddle::math

// Python's division and powers, for arrays: a quotient is rounded down, and a remainder has the
// divisor's sign.

#include "real_functions.h"

namespace heddle::math {
namespace {

template <class Real> bool is_opposite(Real rest, Real divisor) {
  return rest != 0 && (rest < 0) != (divisor < 0);
}

template <class Real> Real floored_remainder(Real x, Real y) {
  const Real rest = real::fmod(x, y);
  return rest == 0 ? copysign(0, y) : is_opposite(rest, y) ? rest + y : rest;
}

/// Rounding x / y first would give 10 for 1 and 0.1, whose remainder is nearly 0.1.
template <class Real> Real floored_quotient(Real x, Real y) {
  const Real rest = real::fmod(x, y);
  const Real nearly = (x - rest) / y - Real(is_opposite(rest, y));
  const Real below = __builtin_elementwise_floor(nearly);
  const Real whole = nearly - below > Real(0.5) ? below + 1 : below;
  return y == 0 ? x / y : nearly == 0 ? copysign(0, x / y) : whole;
}

template <class Word> Word whole_power(Word base, Word exponent) {
  Word result = 1;
  for (; exponent != 0; exponent /= 2, base *= base)
    result *= exponent % 2 ? base : 1;
  return result;
}

} // namespace

extern "C" {

float __heddle_array_remainderf(float x, float y) { return floored_remainder(x, y); }
double __heddle_array_remainder(double x, double y) { return floored_remainder(x, y); }
float __heddle_array_floor_dividef(float x, float y) { return floored_quotient(x, y); }
double __heddle_array_floor_divide(double x, double y) { return floored_quotient(x, y); }

unsigned __heddle_array_pow32(unsigned base, unsigned exponent) {
  return whole_power(base, exponent);
}
unsigned long __heddle_array_pow64(unsigned long base, unsigned long exponent) {
  return whole_power(base, exponent);
}

} // extern "C"

} // namespace heddle::math

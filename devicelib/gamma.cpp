// The gamma function and its logarithm.

#include "exponential.h"
#include "libclc.h"

HEDDLE_MATH(double, pow, double x, double y);
HEDDLE_MATH(double, sinpi, double x);

namespace heddle::math {
namespace {

/// Factorials are exact as far as this, so the recurrence is used that far.
constexpr double stirling_threshold = 24;

/// Steps to gamma(1 + f), with |f| <= 1/2, by gamma(x + 1) = x gamma(x).
double gamma_by_recurrence(double x) {
  const double f = x - rint(x);
  double numerator = 1;
  double denominator = 1;
  for (int step = 1; x - step > f; ++step)
    numerator *= x - step;
  for (int step = 0; x - step <= f; --step)
    denominator *= x - step;
  // (1 / gamma(1 + f) - 1) / f.
  const double slope = polynomial(
      f, {0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa2ep-1, -0x1.5815e8fa270d6p-5, 0x1.5512320b4401p-3,
          -0x1.59af103c3217ap-5, -0x1.3b4af2848f792p-7, 0x1.d919c52673b5ep-8,
          -0x1.317112c7f0698p-10, -0x1.c364fbf5785cbp-13, 0x1.0c8a76f66821dp-13,
          -0x1.51cf1e1817078p-16, -0x1.4fa86fca5601ap-20, 0x1.304bf3332e49fp-20,
          -0x1.ba05be78d19d9p-23, 0x1.4cdb8838a9f91p-28, 0x1.69fa5f8997ef6p-28});
  return numerator / (denominator * fma(slope, f, 1));
}

/// Stirling's series, and for a negative x the reflection formula.
double gamma_by_series(double x) {
  constexpr double root_two_pi = 0x1.40d931ff62706p1;
  const double a = at_most(abs(x), 200);
  const double correction =
      polynomial(1 / (a * a), {1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188}) / a;
  // gamma(a) = root * root * rest. Applying the root twice puts off overflow.
  const double root = __heddle_math_pow(a, a / 2 - 0.25);
  const double rest = exp(Pair{-a, 0.0}, root_two_pi * exp(correction));
  if (x > 0)
    return root * rest * root;
  return pi<double>.high / (a * __heddle_math_sinpi(x) * rest * root) / root;
}

double tgamma(double x) {
  if (x < 0 && x == trunc(x))
    return not_a_number<double>;
  return abs(x) < stirling_threshold ? gamma_by_recurrence(x) : gamma_by_series(x);
}
float tgamma(float x) { return float(tgamma(double{x})); }

template <class Real> Real lgamma(Real x) { return Real(libclc::lgamma(x)); }

} // namespace

HEDDLE_MATH_UNARY(tgamma)
HEDDLE_MATH_UNARY(lgamma)

} // namespace heddle::math

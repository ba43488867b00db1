// Logarithms and the inverse hyperbolic functions.

#include "logarithm.h"

namespace heddle::math {
namespace {

/// log(1 + f) - f, for the excess f of a Factored.
float log_tail(float f) {
  // (log(1 + f) - f) / f^2.
  return f * f *
         polynomial(f, {-0x1.fffff8p-2F, 0x1.55555p-2F, -0x1.000438p-2F, 0x1.99a41cp-3F,
                        -0x1.5423eap-3F, 0x1.226c88p-3F, -0x1.0f51fcp-3F, 0x1.08746p-3F,
                        -0x1.38115p-4F});
}

/// With s = f / (2 + f), log(1 + f) = 2 atanh(s), whose series is much shorter.
double log_tail(double f) {
  const double s = f / (2 + f);
  // (2 atanh(s) - 2s) / s^3 in s^2, for |s| <= 0.1716.
  const double cubic = polynomial(
      s * s, {0x1.5555555555592p-1, 0x1.999999997fedp-2, 0x1.24924941e83cfp-2, 0x1.c71c520cd070ep-3,
              0x1.74663eccfb673p-3, 0x1.39a1b0d0a81f6p-3, 0x1.2f063382f99e3p-3});
  const double half_f = f / 2;
  return fma(-half_f, f, s * fma(s * s, cubic, half_f * f));
}

template <class Real> Real natural(Factored<Real> x, Real tail) {
  return fma(x.exponent, ln_2<Real>.high, x.excess + fma(x.exponent, ln_2<Real>.low, tail));
}

template <class Real> Real base_e(Factored<Real> x) { return natural(x, log_tail(x.excess)); }

template <class Real> Real base_2(Factored<Real> x) {
  constexpr Pair unit = log2_e<Real>;
  const Real small = fma(log_tail(x.excess), unit.high, x.excess * unit.low);
  return x.exponent + fma(x.excess, unit.high, small);
}

template <class Real> Real base_10(Factored<Real> x) {
  constexpr Pair unit = log10_e<Real>;
  const Pair whole = exact_product(x.exponent, log10_2<Real>.high);
  const Pair linear = exact_product(x.excess, unit.high);
  const Pair sum = exact_sum(whole.high, linear.high);
  const Real errors =
      fma(x.exponent, log10_2<Real>.low, whole.low) + fma(x.excess, unit.low, linear.low);
  return sum.high + fma(log_tail(x.excess), unit.high, sum.low + errors);
}

template <class Real, Real in_base(Factored<Real>)> HEDDLE_RARE Real unusual_logarithm(Real x) {
  if (x > 0)
    return x == infinity<Real> ? x : in_base(factor_any(x));
  return x == 0 ? -infinity<Real> : not_a_number<Real>;
}

template <class Real> bool is_positive_normal(Real x) {
  constexpr Bits<Real> first = bits_of(smallest_normal<Real>);
  return bits_of(x) - first < bits_of(infinity<Real>) - first;
}

template <class Real, Real in_base(Factored<Real>)> Real logarithm(Real x) {
  if (!is_positive_normal(x)) [[unlikely]]
    return unusual_logarithm<Real, in_base>(x);
  return in_base(factor(x));
}

template <class Real> Real log(Real x) { return logarithm<Real, base_e>(x); }
template <class Real> Real log2(Real x) { return logarithm<Real, base_2>(x); }
template <class Real> Real log10(Real x) { return logarithm<Real, base_10>(x); }

template <class Real> Real log1p(Real x) {
  const Real sum = 1 + x;
  if (!(sum > 0 && sum < two_to<Real>(100))) [[unlikely]]
    return unusual_logarithm<Real, base_e>(sum);
  // The excess is taken afresh from x, since the sum has lost x's low bits.
  const Real exponent = factor(sum).exponent;
  const Real inverse_power =
      from_exponent_field<Real>(nearest_whole(exponent, -1, bias<Real>).bits);
  const Real excess = fma(x, inverse_power, inverse_power - 1);
  const Real lost = fma(x, inverse_power, (inverse_power - 1) - excess);
  return copysign(natural({exponent, excess}, fma(lost, 1 - excess, log_tail(excess))), x);
}

/// Beyond this, sqrt(x^2 + 1) and sqrt(x^2 - 1) are x, and x^2 is still finite.
template <class Real> constexpr Real vast = two_to<Real>(60);

template <class Real> Real asinh(Real x) {
  const Real a = abs(x);
  const Real above_one = a + a * a / (1 + sqrt(fma(a, a, 1)));
  return copysign(log1p(a < vast<Real> ? above_one : a) + (a < vast<Real> ? 0 : ln_2<Real>.high),
                  x);
}

template <class Real> Real acosh(Real x) {
  const Real d = x < 1 ? not_a_number<Real> : x - 1;
  const Real above_one = d + sqrt(fma(d, d, d + d));
  return log1p(x < vast<Real> ? above_one : x) + (x < vast<Real> ? 0 : ln_2<Real>.high);
}

template <class Real> Real atanh(Real x) {
  const Real a = abs(x) > 1 ? not_a_number<Real> : abs(x);
  return copysign(log1p(fma(2 * a, a / (1 - a), 2 * a)) / 2, x);
}

} // namespace

HEDDLE_MATH_UNARY(log)
HEDDLE_MATH_UNARY(log2)
HEDDLE_MATH_UNARY(log10)
HEDDLE_MATH_UNARY(log1p)
HEDDLE_MATH_UNARY(asinh)
HEDDLE_MATH_UNARY(acosh)
HEDDLE_MATH_UNARY(atanh)

} // namespace heddle::math

// Exponentials and the hyperbolic functions.

#include "exponential.h"

namespace heddle::math {
namespace {

template <class Real> Real exp2(Real x) {
  x = within(x, exp_limit<Real> * 3 / 2);
  const Whole n = binary_exponent(x, 1);
  const Real r = x - n.value;
  // (2^r - 1) / r, for |r| <= 1/2.
  const Real slope = polynomial(
      r,
      {0x1.62e43p-1F, 0x1.ebfbdcp-3F, 0x1.c6af7cp-5F, 0x1.3b2dep-7F, 0x1.5f082ep-10F,
       0x1.416c48p-13F},
      {0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59cp-3, 0x1.c6b08d704a0d4p-5, 0x1.3b2ab6fba1201p-7,
       0x1.5d87fe78b39ffp-10, 0x1.4309130bfee46p-13, 0x1.ffcbfbf97bfebp-17, 0x1.62bfcde2d42cfp-20,
       0x1.b5260c0071013p-24, 0x1.e6119aaa897ecp-28, 0x1.e8115b449fd5p-32});
  return scale(fma(slope, r, 1), n);
}

template <class Real> Real exp10(Real x) {
  constexpr auto ln_10 = constant<Real>({0x1.26bb1cp1F, -0x1.12aabap-25F},
                                        {0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53});
  const auto [high, low] = exact_product(x, ln_10.high);
  return exp(Pair{high, fma(x, ln_10.low, low)});
}

template <class Real> Real expm1(Real x) {
  // Below this the result rounds to -1; above, it overflows.
  const Real clamped = at_least(at_most(x, Real(bias<Real> + 1.25) * ln_2<Real>.high), -40);
  const Whole n = nearest_whole(clamped, log2_e<Real>.high, bias<Real> - 1);
  const Real r = fma(n.value, -ln_2<Real>.high, clamped);
  const Real rest = n.value * -ln_2<Real>.low;
  const Real rounded = r + rest;
  // As exp_curvature, but fitted for the relative error of e^r - 1.
  const Real curvature = polynomial(
      rounded,
      {0x1p-1F, 0x1.555554p-3F, 0x1.5554f8p-5F, 0x1.1112dcp-7F, 0x1.6d3a38p-10F, 0x1.9e6a38p-13F},
      {0x1p-1, 0x1.5555555555559p-3, 0x1.5555555555558p-5, 0x1.111111110f6fbp-7,
       0x1.6c16c16c16e27p-10, 0x1.a01a01afa4c38p-13, 0x1.a01a019ca6ca8p-16, 0x1.71ddf9200adc3p-19,
       0x1.27e4fbebb448p-22, 0x1.af5d358fcc0efp-26, 0x1.1f346a38c7c35p-29});
  const Real tail = fma(rounded * rounded, curvature, rest);
  // Working on half the result keeps 2^n finite.
  const Real half_power = from_exponent_field<Real>(n.bits);
  const Real half = fma(tail, half_power, fma(r, half_power, half_power - Real(0.5)));
  return abs(x) < two_to<Real>(-60) ? x : half + half;
}

/// e^|x| / 2, which is finite a little beyond where e^|x| is.
template <class Real> Real half_exp(Real x) { return exp(Pair<Real>{abs(x), 0}, 0.5); }

template <class Real> Real cosh(Real x) {
  const Real half = half_exp(x);
  return half + Real(0.25) / half;
}

template <class Real> Real sinh(Real x) {
  // (sinh(x) - x) / x^3 in x^2, for |x| <= 1.
  const Real cubic = polynomial(
      x * x, {0x1.555556p-3F, 0x1.1110e2p-7F, 0x1.a02154p-13F, 0x1.75a796p-19F},
      {0x1.5555555555556p-3, 0x1.111111111102p-7, 0x1.a01a01a036bcap-13, 0x1.71de3a3b7d80ep-19,
       0x1.ae646f7e52324p-26, 0x1.61172b26fa6b3p-33, 0x1.b5b5d3bb9647dp-41});
  const Real half = half_exp(x);
  return abs(x) < 1 ? fma(x * x * cubic, x, x) : copysign(half - Real(0.25) / half, x);
}

template <class Real> Real tanh(Real x) {
  constexpr Real near_limit = by_precision<Real>(0.6, 0.85);
  const Real magnitude = abs(x);
  // (tanh(x) - x) / x^3 in x^2, for |x| <= near_limit.
  const Real cubic = polynomial(
      x * x, {-0x1.55553ep-2F, 0x1.1109bep-3F, -0x1.b89a9p-5F, 0x1.54c1acp-6F, -0x1.827acep-8F},
      {-0x1.5555555555547p-2, 0x1.11111111102c5p-3, -0x1.ba1ba1b97ba6bp-5, 0x1.664f4866706b9p-6,
       -0x1.226e326415885p-7, 0x1.d6d368c2ab353p-9, -0x1.7d9e84d5976dap-10, 0x1.352ec1800b87ap-11,
       -0x1.f380f5545a27dp-13, 0x1.8d938b2040c79p-14, -0x1.2c321b8eaf54cp-15, 0x1.89f3c63e49a8ap-17,
       -0x1.7d52b691d403cp-19, 0x1.83f16e030e5bep-22});
  const Real near = fma(x * x * cubic, magnitude, magnitude);
  const Real far = 1 - 2 / (exp(2 * magnitude) + 1);
  return copysign(magnitude < near_limit ? near : far, x);
}

} // namespace

HEDDLE_MATH_UNARY(exp)
HEDDLE_MATH_UNARY(exp2)
HEDDLE_MATH_UNARY(exp10)
HEDDLE_MATH_UNARY(expm1)
HEDDLE_MATH_UNARY(cosh)
HEDDLE_MATH_UNARY(sinh)
HEDDLE_MATH_UNARY(tanh)

} // namespace heddle::math

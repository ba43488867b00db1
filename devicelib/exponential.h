// The parts of exp that other functions share. Each writes its result as 2^n * e^r, with r small.
#pragma once

#include "real.h"

namespace heddle::math {

/// Beyond this, e^x has overflowed or vanished.
template <class Real> constexpr Real exp_limit = by_precision<Real>(110, 760);

/// The n of a result, as the whole number nearest to a * b.
template <class Real> Whole<Real> binary_exponent(Real a, Like<Real> b) {
  return nearest_whole(a, b, 2 * bias<Real>);
}

/// x * 2^n. With two factors, n may lie beyond the range of exponents.
template <class Real> Real scale(Real x, Whole<Real> n) {
  const Bits<Real> half = n.bits >> 1;
  return x * from_exponent_field<Real>(half) * from_exponent_field<Real>(n.bits - half);
}

/// (e^r - 1 - r) / r^2, for |r| <= ln(2) / 2.
template <class Real> Real exp_curvature(Real r) {
  return polynomial(
      r, {0x1.fffffcp-2F, 0x1.555492p-3F, 0x1.5558acp-5F, 0x1.123978p-7F, 0x1.6a507ep-10F},
      {0x1.000000000000ap-1, 0x1.555555555550bp-3, 0x1.555555555078ap-5, 0x1.1111111124a9cp-7,
       0x1.6c16c1844084cp-10, 0x1.a01a013714298p-13, 0x1.a01999f2d23cdp-16, 0x1.71df0e8a4421cp-19,
       0x1.28ad7b6681c04p-22, 0x1.ad9d6619d0d56p-26});
}

template <class Real> Real exp(Real x) {
  x = within(x, exp_limit<Real>);
  const Whole n = binary_exponent(x, log2_e<Real>.high);
  const Real r = fma(n.value, -ln_2<Real>.low, fma(n.value, -ln_2<Real>.high, x));
  return scale(fma(fma(exp_curvature(r), r, 1), r, 1), n);
}

/// factor * e^x for an x of twice the precision. With a factor of 1 it is close enough to correctly
/// rounded that a result which can be represented comes out exactly.
template <class Real> Real exp(Pair<Real> x, Like<Real> factor = 1) {
  const Real high = within(x.high, exp_limit<Real>);
  const Whole n = binary_exponent(high, log2_e<Real>.high);
  const Real r = fma(n.value, -ln_2<Real>.high, high);
  const Real rest = fma(n.value, -ln_2<Real>.low, high == x.high ? x.low : 0);
  const Real rounded = r + rest;
  const Pair linear = exact_sum(Real(1), r);
  const Real tail = fma(rounded * rounded, exp_curvature(rounded), linear.low + rest);
  return scale(factor * (linear.high + tail), n);
}

} // namespace heddle::math

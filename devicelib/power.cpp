// Powers and cube roots. A power that can be represented, such as pow(10, 2), comes out exactly.

#include "exponential.h"
#include "logarithm.h"

namespace heddle::math {
namespace {

/// x^y for a finite positive x. Doubles hold the extra bits that y * log2(x) needs.
float positive_power(float x, float y) {
  const auto [exponent, f] = factor(double{x});
  // log2(1 + f) / f, for the excess of a Factored.
  const double slope =
      polynomial(f, {0x1.71547652d4926p0, -0x1.7154767e0929ep-1, 0x1.ec709cd1398e2p-2,
                     -0x1.7154335311b72p-2, 0x1.2776efe6962c1p-2, -0x1.ec8e0509a7a8fp-3,
                     0x1.a6254cc588cecp-3, -0x1.6eb1c18199ebcp-3, 0x1.44e1cc0500876p-3,
                     -0x1.40d0bcd30a2ddp-3, 0x1.407ebec4cbc2fp-3, -0x1.6b9d87545342ep-4});
  const double power = within(y * fma(slope, f, exponent), 200);
  const Whole n = nearest_whole(power, 1, bias<double>);
  const double r = power - n.value;
  // (2^r - 1) / r, for |r| <= 1/2.
  const double growth =
      polynomial(r, {0x1.62e430aeedd07p-1, 0x1.ebfbdc394bcabp-3, 0x1.c6aee8cd386a3p-5,
                     0x1.3b2d4f54ab7b7p-7, 0x1.5f3e38b748d44p-10, 0x1.41fa045a4c48cp-13});
  return float(fma(growth, r, 1) * from_exponent_field<double>(n.bits));
}

/// log(x) to about 64 bits, as 2 atanh(s) = 2s + 2s^3 / 3 + ... with s = f / (2 + f).
Pair<double> precise_log(double x) {
  constexpr Pair two_thirds{0x1.5555555555555p-1, 0x1.5555555555555p-55};
  const auto [exponent, f] = factor_any(x);
  const double reciprocal = 1 / (2 + f);
  const double s = f * reciprocal;
  const double s_low = fma(-s, f, fma(s, -2, f)) * reciprocal;

  const Pair square = exact_product(s, s);
  const Pair cube = exact_product(square.high, s);
  // (2 atanh(s) - 2s - 2s^3 / 3) / s^5 in s^2, for |s| <= 0.1716.
  const double quintic =
      polynomial(square.high, {0x1.9999999999b31p-2, 0x1.2492492457ba2p-2, 0x1.c71c722d8c5e1p-3,
                               0x1.745ce9d641362p-3, 0x1.3b1eee738d3d7p-3, 0x1.0f7faffba8afbp-3,
                               0x1.0e44d328a56ccp-3});
  const Pair cubic = exact_sum(two_thirds.high, fma(quintic, square.high, two_thirds.low));
  const Pair tail = exact_product(cube.high, cubic.high);
  const double tail_low =
      fma(fma(square.low, s, cube.low), cubic.high, fma(cube.high, cubic.low, tail.low));

  const Pair whole = exact_product(exponent, ln_2<double>.high);
  const Pair series = exact_sum(2 * s, tail.high);
  const Pair sum = exact_sum(whole.high, series.high);
  const double series_low =
      fma(2 * s_low, 1 + fma(square.high, square.high, square.high), series.low + tail_low);
  return {sum.high, (sum.low + series_low) + fma(exponent, ln_2<double>.low, whole.low)};
}

double positive_power(double x, double y) {
  const Pair logarithm = precise_log(x);
  const auto [high, low] = exact_product(logarithm.high, y);
  return exp(Pair{high, fma(logarithm.low, y, low)});
}

/// C's rules for what is not a finite positive number to a finite power, given |x|^y otherwise.
template <class Real> Real unusual_power(Real x, Real y, Real magnitude) {
  const Real base = abs(x);
  const bool finite_base = base > 0 && base < infinity<Real>;
  if (!finite_base || abs(y) == infinity<Real>)
    magnitude = (base > 1) == (y > 0) ? infinity<Real> : 0;
  if (is_nan(x) || is_nan(y) || (x < 0 && finite_base && y != trunc(y)))
    magnitude = not_a_number<Real>;
  if (x == 1 || y == 0 || (base == 1 && abs(y) == infinity<Real>))
    magnitude = 1;
  return is_odd(y) ? copysign(magnitude, x) : magnitude;
}

template <class Real> Real pow(Real x, Real y) {
  // Programs often write squares and cubes this way. With a constant y, nothing else remains.
  if (y == 2 || y == 3)
    return y == 2 ? x * x : x * x * x;
  const Real magnitude = positive_power(abs(x), y);
  // Negative and zero bases are too common to be handled one lane at a time.
  if (!(x > 0 && x < infinity<Real> && abs(y) < infinity<Real>)) [[unlikely]]
    return unusual_power(x, y, magnitude);
  return magnitude;
}

/// |x| as 8^exponent * cube, with cube^(-1/3) to within an ulp or so.
template <class Real> struct RoughRoot {
  Real exponent, cube, inverse_root;
};

template <class Real> RoughRoot<Real> rough_cube_root(Real x) {
  const auto [exponent, f] = factor_any(abs(x));
  const Real third = nearest_whole(exponent, Real(1) / 3).value;
  const Real remainder = fma(third, -3, exponent);
  const Real cube = (1 + f) * (remainder == 0 ? 1 : remainder > 0 ? 2 : Real(0.5));
  // cube^(-1/3), between sqrt(1/8) and sqrt(8).
  Real inverse = polynomial(cube,
                            {0x1.0ff5bp1F, -0x1.8686fap1F, 0x1.e4dd9ap1F, -0x1.684ca6p1F,
                             0x1.3289f6p0F, -0x1.1303ap-2F, 0x1.92a4fep-6F},
                            {0x1.01ee2770a99fdp1, -0x1.3179db0b1f898p1, 0x1.27225793d1a3dp1,
                             -0x1.3c3cac1c0fc6fp0, 0x1.5673f920964f2p-2, -0x1.243b59f497c32p-5});
#pragma unroll
  for (int step = 0; step < by_precision<Real>(1, 2); ++step) {
    const Real error = fma(-cube * inverse, inverse * inverse, 1);
    inverse = fma(inverse * error, fma(error, Real(2) / 9, Real(1) / 3), inverse);
  }
  return {third, cube, inverse};
}

template <class Real> Real with_exponent(Real x, Real exponent) {
  return x * from_exponent_field<Real>(nearest_whole(exponent, 1, bias<Real>).bits);
}

template <class Real> Real cbrt(Real x) {
  const auto [exponent, cube, inverse] = rough_cube_root(x);
  const Real root = cube * inverse * inverse;
  // One step of Newton's method on an exact residual, so that perfect cubes have exact roots.
  const Pair square = exact_product(root, root);
  const Real error = fma(-square.low, root, fma(-square.high, root, cube));
  const Real refined = fma(error, inverse * inverse * (Real(1) / 3), root);
  return is_finite_nonzero(x) ? copysign(with_exponent(refined, exponent), x) : x;
}

template <class Real> Real rcbrt(Real x) {
  const auto [exponent, cube, inverse] = rough_cube_root(x);
  return is_finite_nonzero(x) ? copysign(with_exponent(inverse, -exponent), x) : 1 / x;
}

} // namespace

HEDDLE_MATH_BINARY(pow)
HEDDLE_MATH_UNARY(cbrt)
HEDDLE_MATH_UNARY(rcbrt)

} // namespace heddle::math

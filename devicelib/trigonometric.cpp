// Sines, cosines and tangents. An angle is reduced to a number of quarter turns and a remainder;
// the sine and cosine of one angle share all their work once they are inlined.

#include "libclc.h"
#include "real.h"

namespace heddle::math {
namespace {

/// The sine and cosine of the remainder, which is at most an eighth of a turn.
template <class Real> struct Angle {
  Bits<Real> quarter_turns;
  Real near_sine, near_cosine;

  Real sine() const {
    return negate_if_odd(quarter_turns & 1 ? near_cosine : near_sine, quarter_turns >> 1);
  }
  Real cosine() const { return Angle{quarter_turns + 1, near_sine, near_cosine}.sine(); }
  Real tangent() const {
    return (quarter_turns & 1 ? -near_cosine : near_sine) /
           (quarter_turns & 1 ? near_sine : near_cosine);
  }
};

/// Up to here, three terms of pi / 2 leave an accurate remainder.
template <class Real> constexpr Real reduction_limit = by_precision<Real>(0x1p17, 0x1p31);

template <class Real> Angle<Real> from_radians(Real x) {
  constexpr Real third_term = by_precision<Real>(-0x1.ee59dap-50F, -0x1.f1976b7ed8fbcp-110);
  const Whole n = nearest_whole(x, 2 / pi<Real>.high);
  Real r = fma(n.value, -pi<Real>.high / 2, x);
  r = fma(n.value, -pi<Real>.low / 2, r);
  r = fma(n.value, -third_term, r);

  // (sin(r) - r) / r^3 and (cos(r) - 1) / r^2 in r^2, for |r| a little beyond pi / 4.
  const Real square = r * r;
  const Real cubic =
      polynomial(square, {-0x1.555544p-3F, 0x1.1106bcp-7F, -0x1.9916d2p-13F},
                 {-0x1.5555555555549p-3, 0x1.111111110f8a4p-7, -0x1.a01a019c15aa2p-13,
                  0x1.71de357a9c946p-19, -0x1.ae5e6829313c7p-26, 0x1.5d937e28704c1p-33});
  const Real quadratic =
      polynomial(square, {-0x1p-1F, 0x1.55554ap-5F, -0x1.6c0c1ap-10F, 0x1.99e0eep-16F},
                 {-0x1p-1, 0x1.555555555554cp-5, -0x1.6c16c16c1521dp-10, 0x1.a01a019cbf0e5p-16,
                  -0x1.27e4f81267455p-22, 0x1.1ee9f112e276p-29, -0x1.8fb10bb3fb223p-37});
  return {n.bits, fma(square * cubic, r, r), fma(square, quadratic, 1)};
}

template <class Real> Angle<Real> from_half_turns(Real x) {
  x = fma(rint(x / 2), -2, x);
  const Whole n = nearest_whole(x, 2);
  const Real r = fma(n.value, -0.5, x);

  // (sin(pi r) - pi r) / r^3 and (cos(pi r) - 1) / r^2 in r^2, for |r| <= 1/4.
  const Real square = r * r;
  const Real cubic =
      polynomial(square, {-0x1.4abbcp2F, 0x1.46607ep1F, -0x1.2ddceep-1F},
                 {-0x1.4abbce625be47p2, 0x1.466bc67758dfap1, -0x1.32d2cce33a536p-1,
                  0x1.50783021c253dp-4, -0x1.e300ababcf9cbp-8, 0x1.e4057fa63509ap-12});
  const Real quadratic = polynomial(
      square, {-0x1.3bd3ccp2F, 0x1.03c1aep2F, -0x1.55b148p0F, 0x1.d47e52p-3F},
      {-0x1.3bd3cc9be45dep2, 0x1.03c1f081b5a4fp2, -0x1.55d3c7e3bf5a7p0, 0x1.e1f506749951dp-3,
       -0x1.a6d1e13795281p-6, 0x1.f9c3d276c700dp-10, -0x1.afedc65e5661p-14});
  return {n.bits, fma(r, pi<Real>.high, r * fma(square, cubic, pi<Real>.low)),
          fma(square, quadratic, 1)};
}

/// libclc reduces an angle of any size, with a table of the bits of 2 / pi.
template <double function(double)> HEDDLE_RARE double of_huge_angle(double x) {
  return function(x);
}

template <class Real> bool is_huge(Real x) { return abs(x) > reduction_limit<Real>; }

// The reduction loses the sign of a zero, so the odd functions work on the magnitude.
template <class Real> Real with_sign_of(Real x, Real result) {
  return from_bits<Real>(bits_of(result) ^ (bits_of(x) & bits_of(-Real(0))));
}

template <class Real> Real sin(Real x) {
  const Real result = with_sign_of(x, from_radians(abs(x)).sine());
  if (is_huge(x)) [[unlikely]]
    return Real(of_huge_angle<libclc::sin>(x));
  return result;
}

template <class Real> Real cos(Real x) {
  const Real result = from_radians(abs(x)).cosine();
  if (is_huge(x)) [[unlikely]]
    return Real(of_huge_angle<libclc::cos>(x));
  return result;
}

template <class Real> Real sinpi(Real x) {
  const Real result = from_half_turns(x).sine();
  return result == 0 ? copysign(0, x) : result;
}

// Adding zero turns -0 into +0.
template <class Real> Real cospi(Real x) { return from_half_turns(x).cosine() + 0; }

/// An angle as a whole number of half turns and what remains, for the fast intrinsics.
struct RoughAngle {
  unsigned half_turns;
  float remainder;

  explicit RoughAngle(float radians) {
    const float turned = radians * (1 / pi<float>.high);
    half_turns = nearest_whole(turned, 1).bits;
    remainder = turned - rint(turned);
  }
};

} // namespace

HEDDLE_MATH_UNARY(sin)
HEDDLE_MATH_UNARY(cos)
HEDDLE_MATH_UNARY(sinpi)
HEDDLE_MATH_UNARY(cospi)

HEDDLE_MATH(float, tanf, float x) {
  if (is_huge(x)) [[unlikely]]
    return float(of_huge_angle<libclc::tan>(x));
  return with_sign_of(x, from_radians(abs(x)).tangent());
}

// The quotient of a sine and a cosine would miss the bound of 2 ulp.
HEDDLE_MATH(double, tan, double x) { return with_sign_of(x, libclc::tan(abs(x))); }

HEDDLE_MATH(float, fast_sinf, float x) {
  const auto [half_turns, r] = RoughAngle(x);
  // sin(pi r) / r in r^2, for |r| <= 1/2.
  return negate_if_odd(r * polynomial(r * r, {0x1.921fb4p1F, -0x1.4abba2p2F, 0x1.466504p1F,
                                              -0x1.31fbf4p-1F, 0x1.3912b4p-4F}),
                       half_turns);
}

HEDDLE_MATH(float, fast_cosf, float x) {
  const auto [half_turns, r] = RoughAngle(x);
  // (cos(pi r) - 1) / r^2 in r^2, for |r| <= 1/2.
  return negate_if_odd(
      fma(r * r, polynomial(r * r, {-0x1.3bd3bp2F, 0x1.03bd9ap2F, -0x1.550212p0F, 0x1.c294e2p-3F}),
          1),
      half_turns);
}

} // namespace heddle::math

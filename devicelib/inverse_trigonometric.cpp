// Arc sines, arc cosines and arc tangents.

#include "libclc.h"
#include "real.h"

namespace heddle::math {
namespace {

/// The angle of a point in the upper half plane, from the smaller of its coordinates' magnitudes
/// divided by the larger.
template <class Real> Real angle(Real ratio, bool steep, bool leftwards) {
  const Real square = ratio * ratio;
  // (atan(z) - z) / z^3 in z^2, for |z| <= 1.
  const Real cubic =
      polynomial(square,
                 {-0x1.5554e6p-2F, 0x1.997aep-3F, -0x1.231b7cp-3F, 0x1.b5697cp-4F, -0x1.36816ep-4F,
                  0x1.64cd26p-5F, -0x1.0fad92p-6F, 0x1.85e82ep-9F},
                 {-0x1.555555555552ap-2,  0x1.9999999995ae8p-3,  -0x1.24924923922bp-3,
                  0x1.c71c71842223fp-4,   -0x1.745d11fab7404p-4, 0x1.3b136a11355bdp-4,
                  -0x1.110e6d5c11cd8p-4,  0x1.e1bcf4f330a8bp-5,  -0x1.ae64401788a23p-5,
                  0x1.82ee7fd8dc8bap-5,   -0x1.59d76f8dfd74ap-5, 0x1.2c97047a7bca4p-5,
                  -0x1.eb4596efeb2e5p-6,  0x1.69d3e8a3d4e92p-6,  -0x1.ca8ea7f1e3dc8p-7,
                  0x1.dbf757b4e63d9p-8,   -0x1.7e986dde07054p-9, 0x1.ba28563cd23a7p-11,
                  -0x1.4491a3f129d0dp-13, 0x1.c484d6f76d918p-17});
  const Real from_axis = fma(square * cubic, ratio, ratio);
  const Real axis = steep ? Real(0.5) : leftwards ? 1 : 0;
  return fma(axis, pi<Real>.high,
             fma(axis, pi<Real>.low, steep != leftwards ? -from_axis : from_axis));
}

template <class Real> Real atan(Real x) {
  const bool steep = abs(x) > 1;
  return copysign(angle(steep ? 1 / abs(x) : abs(x), steep, false), x);
}

template <class Real> Real atan2(Real y, Real x) {
  const bool steep = abs(y) > abs(x);
  Real ratio = abs((steep ? x : y) / (steep ? y : x));
  // Two zeros or two infinities have no quotient.
  if (abs(x) == abs(y))
    ratio = x == 0 ? 0 : 1;
  return copysign(angle(ratio, steep, is_negative(x)), y);
}

using libclc::acos;

// libclc loses the sign of a zero.
template <class Real> Real asin(Real x) { return copysign(libclc::asin(x), x); }

} // namespace

HEDDLE_MATH_UNARY(asin)
HEDDLE_MATH_UNARY(acos)
HEDDLE_MATH_UNARY(atan)
HEDDLE_MATH_BINARY(atan2)

} // namespace heddle::math

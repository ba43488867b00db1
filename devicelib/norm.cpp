// Euclidean lengths and their reciprocals, without overflow or underflow on the way.

#include "real.h"

namespace heddle::math {
namespace {

/// The sum of the squares of a vector that was multiplied by `scale`.
struct Squares {
  Pair<double> sum;
  double scale;
  bool infinite; ///< An infinite component outweighs a NaN.
};

/// Doubles have the range and the precision for the squares of floats as they are.
Squares sum_squares(int count, const float* values) {
  Squares squares{{0, 0}, 1, false};
  for (int i = 0; i < count; ++i) {
    squares.sum.high = fma(double{values[i]}, values[i], squares.sum.high);
    squares.infinite |= abs(values[i]) == infinity<float>;
  }
  return squares;
}

Squares sum_squares(int count, const double* values) {
  double largest = 0;
  for (int i = 0; i < count; ++i)
    largest = at_least(largest, abs(values[i]));
  const double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
  Pair<double> sum{0, 0};
  for (int i = 0; i < count; ++i) {
    const Pair square = exact_product(values[i] * scale, values[i] * scale);
    const Pair total = exact_sum(at_least(square.high, sum.high), at_most(square.high, sum.high));
    sum = {total.high, sum.low + (total.low + square.low)};
  }
  return {sum, scale, largest == infinity<double>};
}

template <class Real> Real norm(int count, const Real* values) {
  const auto [sum, scale, infinite] = sum_squares(count, values);
  return infinite ? infinity<Real> : Real(sqrt(sum.high + sum.low) / scale);
}

template <class Real> Real rnorm(int count, const Real* values) {
  const auto [sum, scale, infinite] = sum_squares(count, values);
  double inverse = 1 / sqrt(sum.high + sum.low);
  if (!is_single<Real> && sum.high > 0) {
    // One step of Newton's method on an exact residual.
    const Pair root = exact_product(sum.high, inverse);
    const double error =
        fma(-fma(sum.low, inverse, root.low), inverse, fma(-root.high, inverse, 1));
    inverse = fma(error, inverse / 2, inverse);
  }
  return infinite ? 0 : Real(inverse * scale);
}

/// Inlining and unrolling leave nothing of the array.
template <class Real, class... Rest>
Real of_components(Real length(int, const Real*), Real first, Rest... rest) {
  const Real values[] = {first, rest...};
  return length(1 + sizeof...(rest), values);
}

} // namespace

#define HEDDLE_MATH_NORMS(r, Real, f)                                                              \
  HEDDLE_MATH(Real, r##hypot##f, Real x, Real y) { return of_components(r##norm<Real>, x, y); }    \
  HEDDLE_MATH(Real, r##norm3d##f, Real x, Real y, Real z) {                                        \
    return of_components(r##norm<Real>, x, y, z);                                                  \
  }                                                                                                \
  HEDDLE_MATH(Real, r##norm4d##f, Real x, Real y, Real z, Real w) {                                \
    return of_components(r##norm<Real>, x, y, z, w);                                               \
  }                                                                                                \
  HEDDLE_MATH(Real, r##norm##f, int count, const Real* values) { return r##norm(count, values); }

HEDDLE_MATH_NORMS(, float, f)
HEDDLE_MATH_NORMS(, double, )
HEDDLE_MATH_NORMS(r, float, f)
HEDDLE_MATH_NORMS(r, double, )

} // namespace heddle::math

// What plain C++ calls without saying so, and the simplest of <string.h>.
#include "real.h"

namespace heddle::math {
namespace {

/// 1 for an infinity and 0 for anything else, with the sign of x.
template <class Real> Real unit_if_infinite(Real x) {
  return copysign(__builtin_isinf(x) ? 1 : 0, x);
}
template <class Real> Real zero_if_nan(Real x) { return is_nan(x) ? copysign(0, x) : x; }
template <class Real> bool is_infinite(Real real, Real imaginary) {
  return __builtin_isinf(real) || __builtin_isinf(imaginary);
}

/// Clang asks for this only when the plain formula gives NaN in both parts. In C, an infinite
/// number times one that is not zero is infinite, even if a part of either is NaN.
template <class Complex, class Real> Complex multiply(Real a, Real b, Real c, Real d) {
  const bool overflows = is_infinite(a * c, b * d) || is_infinite(a * d, b * c);
  const bool left = is_infinite(a, b);
  const bool right = is_infinite(c, d);
  if (!left && !right && !overflows)
    return {a * c - b * d, a * d + b * c};
  const auto tame = [](Real x, bool in_infinite) {
    return in_infinite ? unit_if_infinite(x) : zero_if_nan(x);
  };
  a = tame(a, left), b = tame(b, left), c = tame(c, right), d = tame(d, right);
  return {infinity<Real> * (a * c - b * d), infinity<Real> * (a * d + b * c)};
}

/// Smith's method, which does not square the divisor's parts and so seldom overflows.
template <class Complex, class Real> Complex divide(Real a, Real b, Real c, Real d) {
  const bool is_flat = abs(c) >= abs(d);
  const Real ratio = is_flat ? d / c : c / d;
  const Real divisor = is_flat ? c + d * ratio : d + c * ratio;
  const Real real = (is_flat ? a + b * ratio : a * ratio + b) / divisor;
  const Real imaginary = (is_flat ? b - a * ratio : b * ratio - a) / divisor;
  if (!is_nan(real) || !is_nan(imaginary))
    return {real, imaginary};

  Real scale = not_a_number<Real>;
  if (c == 0 && d == 0) {
    scale = copysign(infinity<Real>, c);
    return {scale * a, scale * b};
  }
  if (is_infinite(a, b) && __builtin_isfinite(c) && __builtin_isfinite(d))
    scale = infinity<Real>, a = unit_if_infinite(a), b = unit_if_infinite(b);
  else if (is_infinite(c, d) && __builtin_isfinite(a) && __builtin_isfinite(b))
    scale = 0, c = unit_if_infinite(c), d = unit_if_infinite(d);
  return {scale * (a * c + b * d), scale * (b * c - a * d)};
}

} // namespace

#define HEDDLE_COMPLEX(Real, letter)                                                               \
  HEDDLE_MATH(_Complex Real, __mul##letter##c3, Real a, Real b, Real c, Real d) {                  \
    return multiply<_Complex Real>(a, b, c, d);                                                    \
  }                                                                                                \
  HEDDLE_MATH(_Complex Real, __div##letter##c3, Real a, Real b, Real c, Real d) {                  \
    return divide<_Complex Real>(a, b, c, d);                                                      \
  }
HEDDLE_COMPLEX(float, s)
HEDDLE_COMPLEX(double, d)

// Clang would otherwise turn these loops into calls of the functions that they define.
#define HEDDLE_LOOP [[clang::no_builtin]]

extern "C" HEDDLE_LOOP int __heddle_math_memcmp(const unsigned char* left,
                                                const unsigned char* right, unsigned long bytes) {
  for (unsigned long at = 0; at < bytes; ++at)
    if (left[at] != right[at])
      return left[at] - right[at];
  return 0;
}

extern "C" HEDDLE_LOOP unsigned long __heddle_math_strlen(const char* text) {
  unsigned long length = 0;
  while (text[length])
    ++length;
  return length;
}

} // namespace heddle::math

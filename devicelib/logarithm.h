// The reduction that logarithms and powers share.
#pragma once

#include "real.h"

namespace heddle::math {

/// A number as 2^exponent * (1 + excess), where 1 + excess is between sqrt(1/2) and sqrt(2).
template <class Real> struct Factored {
  Real exponent, excess;
};

/// Needs a positive normal number.
template <class Real> Factored<Real> factor(Real x) {
  constexpr Bits<Real> lowest = bits_of(Real(0.70710678118654752));
  constexpr Bits<Real> fraction_mask = bits_of(smallest_normal<Real>) - 1;
  const Bits<Real> above_lowest = bits_of(x) - lowest;
  // From the top word alone: not every vector unit converts or sign-extends 64-bit integers.
  constexpr int low_bits = 8 * (sizeof(Real) - sizeof(int));
  const int exponent = int(above_lowest >> low_bits) >> (fraction_bits<Real> - low_bits);
  return {Real(exponent), from_bits<Real>((above_lowest & fraction_mask) + lowest) - 1};
}

/// Also takes a subnormal number.
template <class Real> Factored<Real> factor_any(Real x) {
  const bool subnormal = x < smallest_normal<Real>;
  const auto [exponent, excess] = factor(subnormal ? x * two_to<Real>(64) : x);
  return {subnormal ? exponent - 64 : exponent, excess};
}

} // namespace heddle::math

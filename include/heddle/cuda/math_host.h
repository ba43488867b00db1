// Host versions of the maths functions that CUDA adds to C's. They are plain rather than fast:
// long double has the spare bits to make the textbook formulas accurate.
#pragma once

#include <math.h>

namespace heddle::builtin::host {

using Wide = long double;

constexpr Wide pi = 3.14159265358979323846264338327950288L;

inline Wide rsqrt(Wide x) { return 1 / sqrtl(x); }
inline Wide rcbrt(Wide x) { return 1 / cbrtl(x); }

inline Wide sinpi(Wide x) {
  Wide whole = rintl(x);
  if (x - whole == 0)
    return copysignl(0, x);
  return (fmodl(whole, 2) == 0 ? 1 : -1) * sinl(pi * (x - whole));
}

inline Wide cospi(Wide x) { return sinl(pi * (0.5L - fabsl(remainderl(x, 2)))); }

inline Wide erfcx(Wide x) {
  if (x < -100)
    return HUGE_VALL;
  if (x < 100) {
    Wide square = x * x;
    return expl(square) * (1 + fmal(x, x, -square)) * erfcl(x);
  }
  Wide series = 1; // The asymptotic one, from its last term back.
  for (int odd = 11; odd > 0; odd -= 2)
    series = 1 - series * odd / (2 * x * x);
  return series / (x * sqrtl(pi));
}

/// Solves erf(y) = x, given also 1 - x, by Newton's method. In the tail it works on the logarithm
/// of erfc, which is nearly a parabola.
inline Wide inverse_erf(Wide x, Wide complement) {
  if (!(complement > 0))
    return complement == 0 ? HUGE_VALL : NAN;
  Wide y = x < 0.5L ? x : sqrtl(-logl(complement));
  for (int step = 0; step < 8; ++step) {
    Wide excess = x < 0.5L ? erfl(y) - x : logl(complement / erfcl(y)) * erfcl(y);
    y -= excess * expl(y * y) * sqrtl(pi) / 2;
  }
  return y;
}

inline Wide erfinv(Wide x) { return copysignl(inverse_erf(fabsl(x), 1 - fabsl(x)), x); }
inline Wide erfcinv(Wide x) { return x > 1 ? -inverse_erf(x - 1, 2 - x) : inverse_erf(1 - x, x); }
inline Wide normcdf(Wide x) { return erfcl(-x / sqrtl(2)) / 2; }
inline Wide normcdfinv(Wide x) { return 0 - sqrtl(2) * erfcinv(2 * x); }

} // namespace heddle::builtin::host

// The fast intrinsics whose accurate function is already a short polynomial, with nothing worth
// dropping. They have names of their own for the back ends that have an instruction for them.

#include "real.h"

#define HEDDLE_AS_ACCURATE(name)                                                                   \
  HEDDLE_MATH(float, name, float x);                                                               \
  HEDDLE_MATH(float, fast_##name, float x) { return __heddle_math_##name(x); }

HEDDLE_AS_ACCURATE(expf)
HEDDLE_AS_ACCURATE(exp2f)
HEDDLE_AS_ACCURATE(exp10f)
HEDDLE_AS_ACCURATE(logf)
HEDDLE_AS_ACCURATE(log2f)
HEDDLE_AS_ACCURATE(log10f)

HEDDLE_MATH(float, fast_dividef, float x, float y) { return x / y; }

// The fast maths intrinsics, which trade accuracy for speed.
#pragma once

#include "common.h"

extern "C" {
__device__ __attribute__((const)) float __heddle_math_fast_sinf(float);
__device__ __attribute__((const)) float __heddle_math_fast_cosf(float);
}

// glibc declares these names for the host, so they are overloads rather than templates.
HEDDLE_INLINE float __sinf(float x) { return __heddle_math_fast_sinf(x); }
HEDDLE_INLINE float __cosf(float x) { return __heddle_math_fast_cosf(x); }
HEDDLE_INLINE float __tanf(float x) { return __sinf(x) / __cosf(x); }
HEDDLE_INLINE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
HEDDLE_INLINE float __powf(float x, float y) { return __builtin_exp2f(y * __builtin_log2f(x)); }

// For these the accurate function is already a short polynomial, with nothing worth dropping.
HEDDLE_INLINE float __expf(float x) { return __builtin_expf(x); }
HEDDLE_INLINE float __exp10f(float x) { return __builtin_exp10f(x); }
HEDDLE_INLINE float __logf(float x) { return __builtin_logf(x); }
HEDDLE_INLINE float __log2f(float x) { return __builtin_log2f(x); }
HEDDLE_INLINE float __log10f(float x) { return __builtin_log10f(x); }
HEDDLE_INLINE float __tanhf(float x) { return __builtin_tanhf(x); }

HEDDLE_INTRINSIC float __fdividef(float x, float y) { return x / y; }

/// Clamps to [0, 1]; NaN gives 0.
HEDDLE_INTRINSIC float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

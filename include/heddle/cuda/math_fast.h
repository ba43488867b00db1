// The fast maths intrinsics, which trade accuracy for speed.
#pragma once

#include "common.h"

extern "C" {
__device__ __attribute__((const)) float __heddle_math_fast_sinf(float);
__device__ __attribute__((const)) float __heddle_math_fast_cosf(float);
__device__ __attribute__((const)) float __heddle_math_fast_expf(float);
__device__ __attribute__((const)) float __heddle_math_fast_exp2f(float);
__device__ __attribute__((const)) float __heddle_math_fast_exp10f(float);
__device__ __attribute__((const)) float __heddle_math_fast_logf(float);
__device__ __attribute__((const)) float __heddle_math_fast_log2f(float);
__device__ __attribute__((const)) float __heddle_math_fast_log10f(float);
__device__ __attribute__((const)) float __heddle_math_fast_dividef(float, float);
}

// glibc declares these names for the host, so they are overloads rather than templates.
HEDDLE_INLINE float __sinf(float x) { return __heddle_math_fast_sinf(x); }
HEDDLE_INLINE float __cosf(float x) { return __heddle_math_fast_cosf(x); }
HEDDLE_INLINE float __tanf(float x) { return __heddle_math_fast_dividef(__sinf(x), __cosf(x)); }
HEDDLE_INLINE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
HEDDLE_INLINE float __powf(float x, float y) {
  return __heddle_math_fast_exp2f(y * __heddle_math_fast_log2f(x));
}
HEDDLE_INLINE float __expf(float x) { return __heddle_math_fast_expf(x); }
HEDDLE_INLINE float __exp10f(float x) { return __heddle_math_fast_exp10f(x); }
HEDDLE_INLINE float __logf(float x) { return __heddle_math_fast_logf(x); }
HEDDLE_INLINE float __log2f(float x) { return __heddle_math_fast_log2f(x); }
HEDDLE_INLINE float __log10f(float x) { return __heddle_math_fast_log10f(x); }
HEDDLE_INLINE float __tanhf(float x) { return __builtin_tanhf(x); }

HEDDLE_INTRINSIC float __fdividef(float x, float y) { return __heddle_math_fast_dividef(x, y); }

/// Clamps to [0, 1]; NaN gives 0.
HEDDLE_INTRINSIC float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

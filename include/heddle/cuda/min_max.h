// The min and max that CUDA gives both host and device code, in the global namespace.
#pragma once

#include "common.h"

#define HEDDLE_MIN_MAX(prefix, Result, First, Second, smaller, larger)                             \
  HEDDLE_HOST_DEVICE_INTRINSIC Result prefix##min(First a, Second b) { return smaller(a, b); }     \
  HEDDLE_HOST_DEVICE_INTRINSIC Result prefix##max(First a, Second b) { return larger(a, b); }

#define HEDDLE_INTEGER_MIN_MAX(prefix, Result, First, Second)                                      \
  HEDDLE_MIN_MAX(prefix, Result, First, Second, heddle::builtin::smaller<Result>,                  \
                 heddle::builtin::larger<Result>)

// Operands of mixed signedness compare as unsigned.
#define HEDDLE_MIN_MAX_OF_WIDTH(Signed)                                                            \
  HEDDLE_INTEGER_MIN_MAX(, Signed, Signed, Signed)                                                 \
  HEDDLE_INTEGER_MIN_MAX(, unsigned Signed, unsigned Signed, unsigned Signed)                      \
  HEDDLE_INTEGER_MIN_MAX(, unsigned Signed, Signed, unsigned Signed)                               \
  HEDDLE_INTEGER_MIN_MAX(, unsigned Signed, unsigned Signed, Signed)

HEDDLE_MIN_MAX_OF_WIDTH(int)
HEDDLE_MIN_MAX_OF_WIDTH(long)
HEDDLE_MIN_MAX_OF_WIDTH(long long)
HEDDLE_INTEGER_MIN_MAX(u, unsigned, unsigned, unsigned)
HEDDLE_INTEGER_MIN_MAX(ll, long long, long long, long long)
HEDDLE_INTEGER_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)

HEDDLE_MIN_MAX(, float, float, float, __builtin_fminf, __builtin_fmaxf)
HEDDLE_MIN_MAX(, double, double, double, __builtin_fmin, __builtin_fmax)
HEDDLE_MIN_MAX(, double, float, double, __builtin_fmin, __builtin_fmax)
HEDDLE_MIN_MAX(, double, double, float, __builtin_fmin, __builtin_fmax)

/* make_int2, make_float4 and the rest. */
#pragma once

#include "vector_types.h"

#define HEDDLE_VECTOR_MAKER(name, parameters, ...)                                                 \
  static __inline__ __host__ __device__ name make_##name parameters {                              \
    name made = {__VA_ARGS__};                                                                     \
    return made;                                                                                   \
  }

#define HEDDLE_VECTOR_MAKERS(name, T)                                                              \
  HEDDLE_VECTOR_MAKER(name##1, (T x), x)                                                           \
  HEDDLE_VECTOR_MAKER(name##2, (T x, T y), x, y)                                                   \
  HEDDLE_VECTOR_MAKER(name##3, (T x, T y, T z), x, y, z)                                           \
  HEDDLE_VECTOR_MAKER(name##4, (T x, T y, T z, T w), x, y, z, w)

HEDDLE_FOR_EACH_VECTOR_FAMILY(HEDDLE_VECTOR_MAKERS)

#undef HEDDLE_VECTOR_MAKERS
#undef HEDDLE_VECTOR_MAKER

/* CUDA's short vectors, with the sizes and alignments that the programming guide gives, and dim3.
 */
#pragma once

#include "host_defines.h"

/* Applies a macro to the name and the element type of every family of vectors. */
#define HEDDLE_FOR_EACH_VECTOR_FAMILY(APPLY)                                                       \
  APPLY(char, signed char)                                                                         \
  APPLY(uchar, unsigned char)                                                                      \
  APPLY(short, short)                                                                              \
  APPLY(ushort, unsigned short)                                                                    \
  APPLY(int, int)                                                                                  \
  APPLY(uint, unsigned int)                                                                        \
  APPLY(long, long)                                                                                \
  APPLY(ulong, unsigned long)                                                                      \
  APPLY(longlong, long long)                                                                       \
  APPLY(ulonglong, unsigned long long)                                                             \
  APPLY(float, float)                                                                              \
  APPLY(double, double)

#define HEDDLE_VECTOR(name, alignment, members)                                                    \
  typedef struct __align__(alignment) name {                                                       \
    members;                                                                                       \
  } name;
#define HEDDLE_MEMBERS(...) __VA_ARGS__

#define HEDDLE_VECTOR_FAMILY(name, T)                                                              \
  HEDDLE_VECTOR(name##1, sizeof(T), T x)                                                           \
  HEDDLE_VECTOR(name##2, 2 * sizeof(T), HEDDLE_MEMBERS(T x, y))                                    \
  HEDDLE_VECTOR(name##3, sizeof(T), HEDDLE_MEMBERS(T x, y, z))                                     \
  HEDDLE_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, HEDDLE_MEMBERS(T x, y, z, w))

HEDDLE_FOR_EACH_VECTOR_FAMILY(HEDDLE_VECTOR_FAMILY)

#undef HEDDLE_VECTOR_FAMILY
#undef HEDDLE_MEMBERS
#undef HEDDLE_VECTOR

/* The extent of a grid or a block. An axis that is not given is 1. */
typedef struct dim3 {
  unsigned int x, y, z;
#if defined(__cplusplus)
#if __cplusplus >= 201103L
#define HEDDLE_DIM3_FUNCTION __host__ __device__ constexpr
#else
#define HEDDLE_DIM3_FUNCTION __host__ __device__
#endif
  HEDDLE_DIM3_FUNCTION dim3(unsigned int vx = 1, unsigned int vy = 1, unsigned int vz = 1)
      : x(vx), y(vy), z(vz) {}
  HEDDLE_DIM3_FUNCTION dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
#if __cplusplus >= 201103L
  HEDDLE_DIM3_FUNCTION operator uint3() const { return uint3{x, y, z}; }
#endif
#undef HEDDLE_DIM3_FUNCTION
#endif
} dim3;

/* Half precision: 5 bits of exponent and 10 of fraction. */
#pragma once
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "vector_types.h"

typedef struct __align__(2) {
  unsigned short x;
} __half_raw;

typedef struct __align__(4) {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
extern "C++" {

#define HEDDLE_SCALAR __half
#define HEDDLE_SCALAR_RAW __half_raw
#define HEDDLE_PAIR __half2
#define HEDDLE_PAIR_RAW __half2_raw
#define HEDDLE_FORMAT heddle::narrow::Half
#define HEDDLE_NAME(before, after) before##half##after
#define HEDDLE_NAME_TWICE(between, after) __half##between##half##after
#define HEDDLE_FUSED __heddle_odd_half_fused
#define HEDDLE_FROM_HALF
#define HEDDLE_ADD_ATOMICALLY __heddle_half_atomic_add
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define HEDDLE_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define HEDDLE_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define HEDDLE_NO_PAIR_OPERATORS
#endif
#include "../../heddle/cuda/narrow_types.h"

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

} /* extern "C++" */
#endif

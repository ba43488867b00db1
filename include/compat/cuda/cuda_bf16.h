/* bfloat16: the upper half of a float. */
#pragma once
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __align__(2) {
  unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
extern "C++" {

#define HEDDLE_SCALAR __nv_bfloat16
#define HEDDLE_SCALAR_RAW __nv_bfloat16_raw
#define HEDDLE_PAIR __nv_bfloat162
#define HEDDLE_PAIR_RAW __nv_bfloat162_raw
#define HEDDLE_FORMAT heddle::narrow::BFloat16
#define HEDDLE_NAME(before, after) before##bfloat16##after
#define HEDDLE_NAME_TWICE(between, after) __bfloat16##between##bfloat16##after
#define HEDDLE_FUSED __heddle_odd_fused
#define HEDDLE_FROM_HALF explicit HEDDLE_PORTABLE __nv_bfloat16(__half value);
#define HEDDLE_ADD_ATOMICALLY __heddle_bfloat16_atomic_add
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define HEDDLE_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define HEDDLE_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define HEDDLE_NO_PAIR_OPERATORS
#endif
#include "../../heddle/cuda/narrow_types.h"

#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
HEDDLE_PORTABLE __nv_bfloat16::__nv_bfloat16(__half value) : __nv_bfloat16(__half2float(value)) {}
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

} /* extern "C++" */
#endif

/* The two 8-bit formats, which serve only for storage. E4M3 has no infinity. */
#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;
typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

#ifdef __cplusplus
extern "C++" {

namespace heddle {
namespace narrow {

typedef Format<4, 3, false> E4M3;
typedef Format<5, 2> E5M2;

HEDDLE_PORTABLE float to_odd(__half value) { return __half2float(value); }
HEDDLE_PORTABLE float to_odd(__half_raw value) { return __half2float(value); }
HEDDLE_PORTABLE float to_odd(__nv_bfloat16 value) { return __bfloat162float(value); }
HEDDLE_PORTABLE float to_odd(__nv_bfloat16_raw value) { return __bfloat162float(value); }

template <class Number>
HEDDLE_PORTABLE __nv_fp8_storage_t to_byte(Number number, __nv_saturation_t saturation,
                                           __nv_fp8_interpretation_t format) {
  float value = to_odd(number);
  const float largest = format == __NV_E4M3 ? 448 : 57344;
  if (saturation == __NV_SATFINITE && __builtin_fabsf(value) > largest)
    value = __builtin_copysignf(largest, value);
  return __nv_fp8_storage_t(format == __NV_E4M3 ? E4M3::encode(value) : E5M2::encode(value));
}

template <class Pair>
HEDDLE_PORTABLE __nv_fp8x2_storage_t to_bytes(Pair pair, __nv_saturation_t saturation,
                                              __nv_fp8_interpretation_t format) {
  return __nv_fp8x2_storage_t(to_byte(pair.x, saturation, format) |
                              to_byte(pair.y, saturation, format) << 8);
}

HEDDLE_PORTABLE float from_byte(unsigned bits, __nv_fp8_interpretation_t format) {
  return format == __NV_E4M3 ? E4M3::decode(bits & 0xff) : E5M2::decode(bits & 0xff);
}

} // namespace narrow
} // namespace heddle

#define HEDDLE_FP8_CONVERSIONS(name, Scalar, pair_name, RawPair, Pair)                             \
  HEDDLE_PORTABLE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                                     \
      Scalar value, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {              \
    return heddle::narrow::to_byte(value, saturation, format);                                     \
  }                                                                                                \
  HEDDLE_PORTABLE __nv_fp8x2_storage_t __nv_cvt_##pair_name##_to_fp8x2(                            \
      RawPair value, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {             \
    return heddle::narrow::to_bytes(Pair(value), saturation, format);                              \
  }

HEDDLE_FP8_CONVERSIONS(float, float, float2, float2, float2)
HEDDLE_FP8_CONVERSIONS(double, double, double2, double2, double2)
HEDDLE_FP8_CONVERSIONS(halfraw, __half_raw, halfraw2, __half2_raw, __half2)
HEDDLE_FP8_CONVERSIONS(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw,
                       __nv_bfloat162)

HEDDLE_PORTABLE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits,
                                                   __nv_fp8_interpretation_t format) {
  return __float2half(heddle::narrow::from_byte(bits, format));
}

HEDDLE_PORTABLE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits,
                                                       __nv_fp8_interpretation_t format) {
  return __floats2half2_rn(heddle::narrow::from_byte(bits, format),
                           heddle::narrow::from_byte(bits >> 8, format));
}

#define HEDDLE_FP8_FROM(name, Number, format)                                                      \
  explicit HEDDLE_PORTABLE name(Number value)                                                      \
      : __x(heddle::narrow::to_byte(value, __NV_SATFINITE, format)) {}
#define HEDDLE_FP8_TO(Integer)                                                                     \
  explicit HEDDLE_PORTABLE operator Integer() const {                                              \
    return heddle::narrow::to_integer<Integer>(float(*this), heddle::narrow::rz);                  \
  }
#define HEDDLE_FP8_INTEGERS(name, Integer, format)                                                 \
  HEDDLE_FP8_FROM(name, Integer, format)                                                           \
  HEDDLE_FP8_FROM(name, unsigned Integer, format)                                                  \
  HEDDLE_FP8_TO(Integer) HEDDLE_FP8_TO(unsigned Integer)
#define HEDDLE_FP8_PAIR_FROM(name, Pair, format)                                                   \
  explicit HEDDLE_PORTABLE name(Pair value)                                                        \
      : __x(heddle::narrow::to_bytes(value, __NV_SATFINITE, format)) {}

#define HEDDLE_FP8_TYPES(one, two, four, format)                                                   \
  struct one {                                                                                     \
    __nv_fp8_storage_t __x;                                                                        \
    one() = default;                                                                               \
    HEDDLE_FP8_FROM(one, __half, format)                                                           \
    HEDDLE_FP8_FROM(one, __nv_bfloat16, format)                                                    \
    HEDDLE_FP8_FROM(one, float, format)                                                            \
    HEDDLE_FP8_FROM(one, double, format)                                                           \
    explicit HEDDLE_PORTABLE operator float() const {                                              \
      return heddle::narrow::from_byte(__x, format);                                               \
    }                                                                                              \
    explicit HEDDLE_PORTABLE operator double() const { return float(*this); }                      \
    explicit HEDDLE_PORTABLE operator __half() const { return __float2half(float(*this)); }        \
    explicit HEDDLE_PORTABLE operator __nv_bfloat16() const {                                      \
      return __float2bfloat16(float(*this));                                                       \
    }                                                                                              \
    explicit HEDDLE_PORTABLE operator bool() const { return (__x & 0x7f) != 0; }                   \
    HEDDLE_FP8_INTEGERS(one, short, format)                                                        \
    HEDDLE_FP8_INTEGERS(one, int, format)                                                          \
    HEDDLE_FP8_INTEGERS(one, long, format)                                                         \
    HEDDLE_FP8_INTEGERS(one, long long, format)                                                    \
    HEDDLE_FP8_TO(char) HEDDLE_FP8_TO(signed char) HEDDLE_FP8_TO(unsigned char)                    \
  };                                                                                               \
  struct two {                                                                                     \
    __nv_fp8x2_storage_t __x;                                                                      \
    two() = default;                                                                               \
    HEDDLE_FP8_PAIR_FROM(two, __half2, format)                                                     \
    HEDDLE_FP8_PAIR_FROM(two, __nv_bfloat162, format)                                              \
    HEDDLE_FP8_PAIR_FROM(two, float2, format)                                                      \
    HEDDLE_FP8_PAIR_FROM(two, double2, format)                                                     \
    explicit HEDDLE_PORTABLE operator __half2() const {                                            \
      return __nv_cvt_fp8x2_to_halfraw2(__x, format);                                              \
    }                                                                                              \
    explicit HEDDLE_PORTABLE operator float2() const {                                             \
      return {heddle::narrow::from_byte(__x, format),                                              \
              heddle::narrow::from_byte(__x >> 8, format)};                                        \
    }                                                                                              \
  };                                                                                               \
  struct four {                                                                                    \
    __nv_fp8x4_storage_t __x;                                                                      \
    four() = default;                                                                              \
    template <class Pair>                                                                          \
    explicit HEDDLE_PORTABLE four(Pair low, Pair high)                                             \
        : __x(two(low).__x | unsigned(two(high).__x) << 16) {}                                     \
    explicit HEDDLE_PORTABLE four(float4 all)                                                      \
        : four(float2{all.x, all.y}, float2{all.z, all.w}) {}                                      \
    explicit HEDDLE_PORTABLE four(double4 all)                                                     \
        : four(double2{all.x, all.y}, double2{all.z, all.w}) {}                                    \
    explicit HEDDLE_PORTABLE operator float4() const {                                             \
      using heddle::narrow::from_byte;                                                             \
      return {from_byte(__x, format), from_byte(__x >> 8, format), from_byte(__x >> 16, format),   \
              from_byte(__x >> 24, format)};                                                       \
    }                                                                                              \
  };

HEDDLE_FP8_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
HEDDLE_FP8_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)

} /* extern "C++" */
#endif

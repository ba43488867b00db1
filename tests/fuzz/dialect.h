// The types and functions that generated kernels use. None has undefined behaviour for any input.
#pragma once

#ifndef __CUDACC__
#include "plain_cpp.h"
#endif

#define FUZZ_ANYWHERE __host__ __device__ inline

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using i128 = __int128;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using u128 = unsigned __int128;

struct Mixed {
  u8 x;
  i16 y;
  float z;
  i64 w;
};

template <class T> constexpr bool is_real = __is_same(T, float) || __is_same(T, double);

/// Calls `visit` with a number, or with each field of a record.
template <class T, class Visitor> FUZZ_ANYWHERE void for_each_number(T& value, Visitor visit) {
  if constexpr (!__is_class(T)) {
    visit(value);
  } else {
    visit(value.x);
    visit(value.y);
    if constexpr (!__is_same(T, float2))
      visit(value.z);
    if constexpr (!__is_same(T, float2) && !__is_same(T, int3))
      visit(value.w);
  }
}

/// Folds every bit of `value` into `hash`. All NaNs count as one.
template <class T> FUZZ_ANYWHERE void mix(u32& hash, T value) {
  if constexpr (__is_class(T)) {
    for_each_number(value, [&](auto field) { mix(hash, field); });
  } else if constexpr (__is_same(T, float)) {
    mix(hash, value != value ? ~0U : __builtin_bit_cast(u32, value));
  } else if constexpr (__is_same(T, double)) {
    mix(hash, value != value ? ~0ULL : __builtin_bit_cast(u64, value));
  } else {
    if constexpr (sizeof(T) == 16)
      mix(hash, u64(value >> 64));
    if constexpr (sizeof(T) >= 8)
      mix(hash, u32(value >> 32));
    // The rotation keeps differences in the top bit from cancelling in pairs.
    hash = (hash << 5 | hash >> 27) * 9 + u32(value);
  }
}

template <class T> FUZZ_ANYWHERE T made_from(u32 seed) {
  T value;
  for_each_number(value, [&](auto& field) { field = i32(seed = seed * 5 + 1); });
  return value;
}

/// A structure to pass by value.
template <class T, int length> struct Bundle {
  T items[length];

  static FUZZ_ANYWHERE Bundle from(u32 seed) {
    Bundle bundle;
    for (T& item : bundle.items)
      item = made_from<T>(seed++);
    return bundle;
  }
};

template <class T> FUZZ_ANYWHERE T scrambled(T value) {
  const u32 product = u32(value) * 0x9E3779B1U;
  return T(product ^ product >> 15);
}

template <class T> FUZZ_ANYWHERE T lesser(T a, T b) { return a < b ? a : b; }
template <class T> FUZZ_ANYWHERE T greater(T a, T b) { return a > b ? a : b; }
template <class T> FUZZ_ANYWHERE T quotient(T a, T b) { return b == 0 || b == T(-1) ? a : a / b; }
template <class T> FUZZ_ANYWHERE T residue(T a, T b) { return b == 0 || b == T(-1) ? a : a % b; }

/// Is never contracted with an addition, since that happens only within one expression.
template <class T> FUZZ_ANYWHERE T product(T a, T b) { return a * b; }

template <class Integer, class Real> FUZZ_ANYWHERE Integer truncated(Real value) {
  constexpr Real limit = Real(u128(1) << (8 * sizeof(Integer) - 1));
  constexpr Real least = Integer(-1) < Integer(0) ? -limit : 0;
  return value >= least && value < limit ? Integer(value) : Integer(1);
}

template <class T> __device__ void add_by_retrying(T* address, T value) {
  T seen = 0;
  T expected;
  do {
    expected = seen;
    seen = atomicCAS(address, expected, T(u64(expected) + u64(value)));
  } while (seen != expected);
}

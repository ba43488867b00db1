// atomicAdd and its family, in device, block and system scope. All have relaxed order.
#pragma once

#include "common.h"

namespace heddle::builtin {

/// What an atomic addition adds. To a float in global memory, a subnormal value counts as zero.
template <class Value> HEDDLE_INLINE Value addend(Value* address, Value value) {
  if constexpr (__is_same(Value, float))
    if (__builtin_issubnormal(value) && !__heddle_is_shared(address))
      return __builtin_copysignf(0, value);
  return value;
}

} // namespace heddle::builtin

#define HEDDLE_ATOMIC_UPDATE(name, operation, scope, Value)                                        \
  HEDDLE_SCOPED_INTRINSIC(scope) Value name(Value* address, Value value) {                         \
    return __scoped_atomic_##operation(address, value, __ATOMIC_RELAXED, scope);                   \
  }

#define HEDDLE_ATOMIC_ADD(name, scope, Value)                                                      \
  HEDDLE_SCOPED_INTRINSIC(scope) Value name(Value* address, Value value) {                         \
    value = heddle::builtin::addend(address, value);                                               \
    return __scoped_atomic_fetch_add(address, value, __ATOMIC_RELAXED, scope);                     \
  }

#define HEDDLE_ATOMIC_EXCHANGE(name, scope, Value)                                                 \
  HEDDLE_SCOPED_INTRINSIC(scope) Value name(Value* address, Value value) {                         \
    Value old;                                                                                     \
    __scoped_atomic_exchange(address, &value, &old, __ATOMIC_RELAXED, scope);                      \
    return old;                                                                                    \
  }

#define HEDDLE_ATOMIC_COMPARE_AND_SWAP(name, scope, Value)                                         \
  HEDDLE_SCOPED_INTRINSIC(scope) Value name(Value* address, Value expected, Value value) {         \
    __scoped_atomic_compare_exchange_n(address, &expected, value, /*weak=*/false,                  \
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope);                 \
    return expected;                                                                               \
  }

#define HEDDLE_INTEGER_ATOMICS(suffix, scope, Value)                                               \
  HEDDLE_ATOMIC_UPDATE(atomicMin##suffix, fetch_min, scope, Value)                                 \
  HEDDLE_ATOMIC_UPDATE(atomicMax##suffix, fetch_max, scope, Value)                                 \
  HEDDLE_ATOMIC_UPDATE(atomicAnd##suffix, fetch_and, scope, Value)                                 \
  HEDDLE_ATOMIC_UPDATE(atomicOr##suffix, fetch_or, scope, Value)                                   \
  HEDDLE_ATOMIC_UPDATE(atomicXor##suffix, fetch_xor, scope, Value)

#define HEDDLE_WORD_ATOMICS(suffix, scope, Value)                                                  \
  HEDDLE_INTEGER_ATOMICS(suffix, scope, Value)                                                     \
  HEDDLE_ATOMIC_ADD(atomicAdd##suffix, scope, Value)                                               \
  HEDDLE_ATOMIC_EXCHANGE(atomicExch##suffix, scope, Value)                                         \
  HEDDLE_ATOMIC_COMPARE_AND_SWAP(atomicCAS##suffix, scope, Value)

#define HEDDLE_ATOMICS(suffix, scope)                                                              \
  HEDDLE_WORD_ATOMICS(suffix, scope, int)                                                          \
  HEDDLE_WORD_ATOMICS(suffix, scope, unsigned)                                                     \
  HEDDLE_WORD_ATOMICS(suffix, scope, unsigned long long)                                           \
  HEDDLE_INTEGER_ATOMICS(suffix, scope, long long)                                                 \
  HEDDLE_ATOMIC_ADD(atomicAdd##suffix, scope, float)                                               \
  HEDDLE_ATOMIC_ADD(atomicAdd##suffix, scope, double)                                              \
  HEDDLE_ATOMIC_UPDATE(atomicSub##suffix, fetch_sub, scope, int)                                   \
  HEDDLE_ATOMIC_UPDATE(atomicSub##suffix, fetch_sub, scope, unsigned)                              \
  HEDDLE_ATOMIC_UPDATE(atomicInc##suffix, fetch_uinc, scope, unsigned)                             \
  HEDDLE_ATOMIC_UPDATE(atomicDec##suffix, fetch_udec, scope, unsigned)                             \
  HEDDLE_ATOMIC_EXCHANGE(atomicExch##suffix, scope, float)                                         \
  HEDDLE_ATOMIC_COMPARE_AND_SWAP(atomicCAS##suffix, scope, unsigned short)

HEDDLE_ATOMICS(, __MEMORY_SCOPE_DEVICE)
HEDDLE_ATOMICS(_block, __MEMORY_SCOPE_WRKGRP)
HEDDLE_ATOMICS(_system, __MEMORY_SCOPE_SYSTEM)

// Atomic operations on 32- and 64-bit numbers, among all the threads of a device. Each gives the
// old value, and orders nothing else; `fence` does that.
#pragma once

#include "error.h"

#include <type_traits>

// Clang drops the scope of an atomic, so the compiler restores it from this annotation.
#define HEDDLE_ATOMIC __attribute__((annotate("heddle.scope", __MEMORY_SCOPE_DEVICE))) inline

#define HEDDLE_ATOMIC_OPERATION(name)                                                              \
  template <class T> HEDDLE_ATOMIC T atomic_##name(T& target, std::common_type_t<T> value) {       \
    return __atomic_fetch_##name(&target, value, __ATOMIC_RELAXED);                                \
  }

namespace heddle::native {

HEDDLE_ATOMIC_OPERATION(add)
HEDDLE_ATOMIC_OPERATION(sub)
HEDDLE_ATOMIC_OPERATION(min)
HEDDLE_ATOMIC_OPERATION(max)
HEDDLE_ATOMIC_OPERATION(and)
HEDDLE_ATOMIC_OPERATION(or)
HEDDLE_ATOMIC_OPERATION(xor)

template <class T> HEDDLE_ATOMIC T atomic_load(const T& source) {
  T value;
  __atomic_load(&source, &value, __ATOMIC_RELAXED);
  return value;
}

template <class T> HEDDLE_ATOMIC T atomic_exchange(T& target, std::common_type_t<T> value) {
  T old;
  __atomic_exchange(&target, &value, &old, __ATOMIC_RELAXED);
  return old;
}

/// Stores `value` only if the target has the bits of `expected`.
template <class T>
HEDDLE_ATOMIC T atomic_compare_exchange(T& target, std::common_type_t<T> expected,
                                        std::common_type_t<T> value) {
  __atomic_compare_exchange(&target, &expected, &value, /*weak=*/false, __ATOMIC_RELAXED,
                            __ATOMIC_RELAXED);
  return expected;
}

/// All threads see this one's earlier accesses before its later ones.
HEDDLE_ATOMIC void fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

} // namespace heddle::native

#undef HEDDLE_ATOMIC
#undef HEDDLE_ATOMIC_OPERATION

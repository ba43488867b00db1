// The parts of the C library, other than maths, that device code may call; clocks and traps.
//
// Each overloads the host's function of the same name. They are declared before any standard
// header, whose `using ::name` then brings both into namespace std.
#pragma once

#include "common.h"

extern "C" {

// Clang packs the arguments and calls vprintf.
__device__ int printf(const char* format, ...);

// The slot of a pure virtual function holds this.
inline __device__ void __cxa_pure_virtual() { __heddle_trap(); }

} // extern "C"

// What glibc's assert calls.
[[noreturn]] HEDDLE_INLINE void __assert_fail(const char* condition, const char* file,
                                              unsigned line, const char* function) {
  __heddle_fail_assertion(condition, file, line, function);
}

// Clang's <new> builds the device's operators new and delete on these.
HEDDLE_INLINE void* malloc(__SIZE_TYPE__ bytes) { return __heddle_allocate(bytes); }
HEDDLE_INLINE void free(void* memory) { __heddle_deallocate(memory); }

HEDDLE_INLINE void* memcpy(void* target, const void* source, __SIZE_TYPE__ bytes) {
  return __builtin_memcpy(target, source, bytes);
}
HEDDLE_INLINE void* memset(void* target, int byte, __SIZE_TYPE__ bytes) {
  return __builtin_memset(target, byte, bytes);
}

// The device's clock ticks once a nanosecond.
HEDDLE_INLINE long clock() { return __heddle_nanoseconds(); }
HEDDLE_INTRINSIC long long clock64() { return __heddle_nanoseconds(); }

/// CUDA allows a sleep to be shorter than asked. Short ones only pace polling, which needs none.
HEDDLE_INTRINSIC void __nanosleep(unsigned nanoseconds) {
  const unsigned shortest_sleep = 10000, longest_sleep = 1000000;
  if (nanoseconds < shortest_sleep)
    return;
  auto deadline = __heddle_nanoseconds() + heddle::builtin::smaller(nanoseconds, longest_sleep);
  while (__heddle_nanoseconds() < deadline) {
  }
}

[[noreturn]] HEDDLE_INLINE void __trap() { __heddle_trap(); }

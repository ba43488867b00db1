// A thread's place in the grid, and the barriers and fences that order it with others.
#pragma once

#include "common.h"

// Variables, so that they can be copied and referred to. The compiler lowers their loads.
// NOLINTBEGIN(bugprone-dynamic-static-initializers)
extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;
// NOLINTEND(bugprone-dynamic-static-initializers)

constexpr int warpSize = 32;

// Clang has __syncthreads as a builtin of its own, which the compiler lowers to __heddle_barrier.
HEDDLE_INTRINSIC int __syncthreads_count(int predicate) {
  return __heddle_barrier_count(predicate != 0);
}
HEDDLE_INTRINSIC int __syncthreads_and(int predicate) {
  return __heddle_barrier_and(predicate != 0);
}
HEDDLE_INTRINSIC int __syncthreads_or(int predicate) { return __heddle_barrier_or(predicate != 0); }

HEDDLE_SCOPED_INTRINSIC(__MEMORY_SCOPE_WRKGRP) void __threadfence_block() {
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_WRKGRP);
}
HEDDLE_SCOPED_INTRINSIC(__MEMORY_SCOPE_DEVICE) void __threadfence() {
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
}
HEDDLE_INTRINSIC void __threadfence_system() {
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_SYSTEM);
}

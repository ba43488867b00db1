// Enough of CUDA for a host compiler to build the kernels whose threads can run one after another.
#pragma once

#include <math.h>

#define __host__
#define __device__
#define __global__
#define __constant__

struct dim3 {
  unsigned x, y, z;
};
struct alignas(8) float2 {
  float x, y;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
struct alignas(4) uchar4 {
  unsigned char x, y, z, w;
};
struct int3 {
  int x, y, z;
};

inline dim3 threadIdx, blockIdx, blockDim, gridDim;

inline int __popc(unsigned value) { return __builtin_popcount(value); }
inline int __clz(unsigned value) { return value == 0 ? 32 : __builtin_clz(value); }
inline int __ffs(unsigned value) { return value == 0 ? 0 : __builtin_ctz(value) + 1; }
inline unsigned __brev(unsigned value) { return __builtin_bitreverse32(value); }

#define FUZZ_ATOMIC(name, operation)                                                               \
  template <class T> T name(T* address, T value) {                                                 \
    return __atomic_##operation(address, value, __ATOMIC_RELAXED);                                 \
  }

FUZZ_ATOMIC(atomicAdd, fetch_add)
FUZZ_ATOMIC(atomicMin, fetch_min)
FUZZ_ATOMIC(atomicMax, fetch_max)
FUZZ_ATOMIC(atomicAnd, fetch_and)
FUZZ_ATOMIC(atomicOr, fetch_or)
FUZZ_ATOMIC(atomicXor, fetch_xor)
FUZZ_ATOMIC(atomicExch, exchange_n)

template <class T> T atomicCAS(T* address, T expected, T value) {
  return __sync_val_compare_and_swap(address, expected, value);
}

/// Steps `index` through `extent`, x first. False when it has come round to zero.
inline bool advance(dim3& index, dim3 extent) {
  return (index.x = (index.x + 1) % extent.x) != 0 || (index.y = (index.y + 1) % extent.y) != 0 ||
         (index.z = (index.z + 1) % extent.z) != 0;
}

template <class Kernel> auto for_each_thread(Kernel* kernel, dim3 grid, dim3 block) {
  gridDim = grid;
  blockDim = block;
  return [kernel](auto... arguments) {
    do
      kernel(arguments...);
    while (advance(threadIdx, blockDim) || advance(blockIdx, gridDim));
  };
}

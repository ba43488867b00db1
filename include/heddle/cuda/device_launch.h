// The runtime API in device code. A launch goes into a queue, which the host runs in order when the
// parent has ended. That is all the order that streams and events could ask for.
#pragma once

#include "common.h"

#include <cuda_runtime_api.h>

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

extern "C" {

/// The compiler defines this, and the runtime sets it.
extern __device__ void* __heddle_child_queue;

__device__ void* __heddle_reserve_child(void* queue, size_t argument_bytes);
__device__ void __heddle_launch_child(void* arguments, void* kernel, const unsigned* grid,
                                      const unsigned* block, unsigned shared_bytes,
                                      unsigned is_tail);

// What Clang turns <<<...>>> into.

HEDDLE_INLINE void* cudaGetParameterBuffer(size_t /*alignment*/, size_t size) {
  return __heddle_reserve_child(__heddle_child_queue, size);
}

HEDDLE_INLINE cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid, dim3 block,
                                           unsigned shared_bytes = 0, cudaStream_t stream = 0) {
  const unsigned sizes[] = {grid.x, grid.y, grid.z, block.x, block.y, block.z};
  __heddle_launch_child(parameters ? parameters : cudaGetParameterBuffer(1, 0), kernel, sizes,
                        sizes + 3, shared_bytes, stream == cudaStreamTailLaunch);
  return cudaSuccess;
}

} // extern "C"

HEDDLE_INTRINSIC void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *reinterpret_cast<unsigned*>(handle) = value;
}

inline __device__ const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
#define HEDDLE_CUDA_ERROR(name, value, description)                                                \
  case name: return description;
#include "errors.def"
#undef HEDDLE_CUDA_ERROR
  }
  return "unrecognized error code";
}

#if defined(__CUDACC_RDC__)

HEDDLE_INLINE cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  *stream = 0;
  return flags == cudaStreamNonBlocking ? cudaSuccess : cudaErrorInvalidValue;
}
HEDDLE_INLINE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
HEDDLE_INLINE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) {
  return cudaSuccess;
}
HEDDLE_INLINE cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  *event = 0;
  return flags & cudaEventDisableTiming ? cudaSuccess : cudaErrorInvalidValue;
}
HEDDLE_INLINE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
HEDDLE_INLINE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

// A child that cannot be launched is an error of the host's launch.
HEDDLE_INLINE cudaError_t cudaGetLastError() { return cudaSuccess; }
HEDDLE_INLINE cudaError_t cudaPeekAtLastError() { return cudaSuccess; }

HEDDLE_INLINE cudaError_t cudaMalloc(void** pointer, size_t size) {
  *pointer = malloc(size);
  return *pointer || size == 0 ? cudaSuccess : cudaErrorMemoryAllocation;
}
HEDDLE_INLINE cudaError_t cudaFree(void* pointer) {
  free(pointer);
  return cudaSuccess;
}

namespace heddle {
namespace builtin {

template <class Byte> __global__ void copy_in_order(Byte* to, const Byte* from, size_t bytes) {
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x)
    to[i] = from[i];
}

template <class Byte> __global__ void fill_in_order(Byte* to, Byte value, size_t bytes) {
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x)
    to[i] = value;
}

} // namespace builtin
} // namespace heddle

// Templates, so that only a file that calls one has its kernel.
template <class Byte = char>
HEDDLE_INLINE cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind,
                                          cudaStream_t stream = 0) {
  heddle::builtin::copy_in_order<<<1, 256, 0, stream>>>(static_cast<Byte*>(to),
                                                        static_cast<const Byte*>(from), bytes);
  return cudaSuccess;
}

template <class Byte = char>
HEDDLE_INLINE cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes,
                                          cudaStream_t stream = 0) {
  heddle::builtin::fill_in_order<<<1, 256, 0, stream>>>(static_cast<Byte*>(to), Byte(value), bytes);
  return cudaSuccess;
}

#endif

// What Clang calls for a launch in device code. Heddle defines neither, so such a launch fails by
// name. Clang also wants them under -rdc for a launch in a lambda that only the host calls.
#pragma once

#include <cuda_runtime.h>

extern "C" {
__device__ void* cudaGetParameterBuffer(size_t alignment, size_t size);
__device__ cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid, dim3 block,
                                        unsigned shared_bytes, cudaStream_t stream);
}

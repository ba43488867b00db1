/* CUDA's keywords. In a plain C or C++ file those that place code or data mean nothing, so that
 * one header can serve both kinds of file. */
#pragma once

#if defined(__CUDA__)
#define HEDDLE_CUDA_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#else
#define HEDDLE_CUDA_ATTRIBUTE(...)
#endif

/* `heddle cc` has a plug-in that gives these nvcc's meaning. */
#if defined(__CUDA__)
#if __has_attribute(heddle_shared)
#define __device__ __attribute__((heddle_device, device))
#define __shared__ __attribute__((heddle_shared))
#endif
#endif

/* Shared headers often define these for themselves when they see no CUDA compiler. */
#ifndef __host__
#define __host__ HEDDLE_CUDA_ATTRIBUTE(host)
#endif
#ifndef __device__
#define __device__ HEDDLE_CUDA_ATTRIBUTE(device)
#endif
#ifndef __global__
#define __global__ HEDDLE_CUDA_ATTRIBUTE(global)
#endif
#ifndef __shared__
#define __shared__ HEDDLE_CUDA_ATTRIBUTE(shared)
#endif
#ifndef __constant__
#define __constant__ HEDDLE_CUDA_ATTRIBUTE(constant)
#endif
#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif

#define __managed__ HEDDLE_CUDA_ATTRIBUTE(device, annotate("heddle.managed"))
#define __grid_constant__ HEDDLE_CUDA_ATTRIBUTE(grid_constant)
#define __launch_bounds__(...) HEDDLE_CUDA_ATTRIBUTE(launch_bounds(__VA_ARGS__))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

/* Hints that only NVIDIA's compiler has a use for. */
#define __maxnreg__(registers)
#define __inline_hint__
#define __device_builtin__

/* __noinline__ is a keyword of Clang's CUDA mode. As a macro it would break the standard
 * library's __attribute__((__noinline__)). */

/* Calling conventions, which are empty on Linux. */
#define CUDARTAPI
#define CUDART_CB

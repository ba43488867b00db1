// What a CUDA file sees without including anything. `heddle cc` puts this before every such file.
#pragma once

// The device's overloads of library functions come before the headers that declare the host's.
#include "c_library.h"
#include "math_standard.h"

#if defined(__CUDACC_RTC__)
#include "nvrtc_library.h"
#else
// nvcc provides these, and programs rely on it.
#include <limits.h>
#include <math.h>
#include <new>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>
#endif

#include <cuda_runtime.h>

#include "atomics.h"
#include "block.h"
#include "conversions.h"
#include "device_launch.h"
#include "integer.h"
#include "math_extra.h"
#include "memory.h"
#include "min_max.h"
#include "packed.h"
#include "rounding.h"
#include "textures.h"
#include "warp.h"

// nvcc wraps a device lambda in a type of its own, which libraries test for. Clang needs none.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false

// Thrust and CUB then run sequentially when device code calls them, and mark no NVTX ranges.
#ifndef CUB_DISABLE_CDP
#define CUB_DISABLE_CDP
#endif
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

#if __has_attribute(heddle_function)
#pragma clang attribute heddle.push(__attribute__((heddle_function)), apply_to = function)
#if defined(__HEDDLE_DEFAULT_DEVICE__)
#pragma clang attribute(__attribute__((heddle_default)), apply_to = any(function, variable))
#endif
// The plug-in pops this on seeing the end of the file, which must not be the very next token.
static_assert(true, "");
#endif

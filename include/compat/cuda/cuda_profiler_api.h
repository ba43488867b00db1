/* Marks the part of a run that a profiler should record. With no profiler they have no effect. */
#pragma once

#include "driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((visibility("default"))) cudaError_t cudaProfilerStart(void);
__attribute__((visibility("default"))) cudaError_t cudaProfilerStop(void);

#ifdef __cplusplus
}
#endif

// One thread's asynchronous copies. Each is done at once, so there is never any to wait for.
#pragma once

#if defined(__CUDA__)

#include <heddle/cuda/group_copy.h>

/// The last `zeros` bytes are not read, and become zero.
HEDDLE_INTRINSIC void __pipeline_memcpy_async(void* target, const void* source, size_t bytes,
                                              size_t zeros = 0) {
  __builtin_memset(target, 0, bytes);
  heddle::builtin::copy_share(target, source, bytes - zeros);
}
HEDDLE_INTRINSIC void __pipeline_commit() {}
HEDDLE_INTRINSIC void __pipeline_wait_prior(size_t /*batches*/) {}

#endif

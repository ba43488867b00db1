// The kernel dialect, as C++ declarations: the closed set of functions through which device code
// reaches the machine. Headers and the device library are written on these, and back ends lower
// them. Calls to them are stored in users' binaries, so none may change its meaning.
//
// Everything else is ordinary LLVM IR: atomics are Clang's __atomic and __scoped_atomic builtins,
// and a conversion from floating point to integer saturates, with NaN giving 0.
#pragma once

#if defined(__CUDA__)
#define HEDDLE_DEVICE_FUNCTION __attribute__((device))
#else
#define HEDDLE_DEVICE_FUNCTION
#endif

extern "C" {

// Position. The axis is a literal: 0, 1 or 2 for x, y or z.
HEDDLE_DEVICE_FUNCTION unsigned __heddle_thread_index(unsigned axis);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_block_index(unsigned axis);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_block_size(unsigned axis);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_grid_size(unsigned axis);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_lane_index();

// Barriers wait for the threads of the block that have not exited. A predicate is 0 or 1.
HEDDLE_DEVICE_FUNCTION void __heddle_barrier();
HEDDLE_DEVICE_FUNCTION unsigned __heddle_barrier_count(unsigned predicate);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_barrier_and(unsigned predicate);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_barrier_or(unsigned predicate);

// Warp operations, with the meaning of CUDA's _sync functions.
HEDDLE_DEVICE_FUNCTION unsigned __heddle_shuffle_index(unsigned mask, unsigned value, unsigned lane,
                                                       unsigned width);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_shuffle_up(unsigned mask, unsigned value, unsigned delta,
                                                    unsigned width);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_shuffle_down(unsigned mask, unsigned value, unsigned delta,
                                                      unsigned width);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_shuffle_xor(unsigned mask, unsigned value, unsigned bits,
                                                     unsigned width);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_ballot(unsigned mask, unsigned predicate);
HEDDLE_DEVICE_FUNCTION void __heddle_sync_warp(unsigned mask);
HEDDLE_DEVICE_FUNCTION unsigned __heddle_active_mask();

// Shared memory. An address within it converts to and from a 32-bit offset.
HEDDLE_DEVICE_FUNCTION char* __heddle_shared_base();
HEDDLE_DEVICE_FUNCTION unsigned __heddle_is_shared(const void* address);

// Services. Clang turns printf into a call of vprintf, which becomes __heddle_print.
HEDDLE_DEVICE_FUNCTION int __heddle_print(const char* format, const void* arguments);
[[noreturn]] HEDDLE_DEVICE_FUNCTION void __heddle_fail_assertion(const char* condition,
                                                                 const char* file, unsigned line,
                                                                 const char* function);
[[noreturn]] HEDDLE_DEVICE_FUNCTION void __heddle_trap();
HEDDLE_DEVICE_FUNCTION void* __heddle_allocate(unsigned long bytes);
HEDDLE_DEVICE_FUNCTION void __heddle_deallocate(void* memory);
HEDDLE_DEVICE_FUNCTION unsigned long __heddle_nanoseconds();

// 1 / sqrt(x) within 2 ulp, for which most processors have something better than dividing.
HEDDLE_DEVICE_FUNCTION float __heddle_reciprocal_sqrt(float x);

} // extern "C"

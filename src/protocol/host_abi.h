// The contract between code compiled for the host processor and the CPU devices that call it.
#pragma once

#include "protocol/dim3.h"

#include <array>
#include <cstddef>
#include <cstdint>

namespace heddle::host {

struct Thread;

enum class BarrierKind : std::uint32_t { Plain, Count, And, Or };

/// The operands of a probe (see Site) in each lane of a warp. Its results replace the taints.
struct alignas(64) WarpProbe {
  std::array<std::uint64_t, warp_size> addresses;
  std::array<std::uint64_t, warp_size> values;
  std::array<std::uint32_t, warp_size> taints;
};

/// Returned in two registers, as a 128-bit integer is.
struct Bounds {
  std::uint64_t start = 0;
  std::uint64_t size = 0;

  bool holds(std::uint64_t address, std::uint64_t bytes = 1) const {
    return address - start < size && bytes <= size - (address - start);
  }
};

/// What compiled code asks of the device.
struct Services {
  /// CUDA's vprintf: each argument is promoted, and stored at its natural alignment.
  std::int32_t (*print)(const char* format, const std::byte* arguments);
  /// These two end the launch and do not return.
  void (*fail_assertion)(const Thread* thread, const char* condition, const char* file,
                         std::uint32_t line, const char* function);
  void (*trap)();
  std::byte* (*allocate)(std::uint64_t bytes);
  void (*deallocate)(std::byte* memory);
  std::uint64_t (*nanoseconds)();
  /// Simd code calls this each time round a loop that may be waiting. Other blocks may run.
  void (*note_poll)();

  // Only code with checks calls these. Threads are numbered within their block.
  std::uint32_t (*probe)(std::uint32_t site, std::uint32_t thread, std::uint64_t address,
                         std::uint64_t value, std::uint32_t taint);
  void (*probe_warp)(std::uint32_t site, std::uint32_t warp, std::uint32_t lanes, WarpProbe* probe);
  /// What a pointer leads to; nothing if a kernel may not use that.
  Bounds (*bounds)(std::uint64_t address);
  /// Whether all of that holds sound values, and only this launch could race with a read of it.
  std::uint32_t (*is_settled)(std::uint64_t address);

  // Only reference code calls the rest. Each may switch to other threads of the block.

  /// Waits for all threads that have not exited, and combines their predicates.
  std::uint32_t (*barrier)(const Thread* thread, BarrierKind kind, std::uint32_t predicate);
  /// These three wait until each lane of `mask` has exited or is in a like call, at any site.
  /// A shuffle from a lane that is not taking part gives the caller's own value.
  std::uint32_t (*shuffle)(const Thread* thread, std::uint32_t mask, std::uint32_t value,
                           std::uint32_t source_lane);
  std::uint32_t (*ballot)(const Thread* thread, std::uint32_t mask, std::uint32_t predicate);
  void (*sync_warp)(const Thread* thread, std::uint32_t mask);
  /// Lets every other thread that can run do so, in order, then gives the lanes of this warp that
  /// were waiting here with the same `site`.
  std::uint32_t (*active_mask)(const Thread* thread, std::uint32_t site);
  /// Lets every other thread of the block that can run do so, in order. Called before each volatile
  /// or atomic access.
  void (*yield)(const Thread* thread);
};

/// Shared memory and scratch memory start on a multiple of this.
inline constexpr std::size_t block_memory_alignment = 1024;

/// The block being run. Nothing here changes during a call of the entry point.
struct Block {
  const std::byte* arguments;
  std::byte* const* variables; ///< The address of each of Image::variables.
  std::byte* shared;           ///< CompiledKernel::shared_bytes, then the dynamic part.
  const Services* services;
  Dim3 grid_size;
  Dim3 block_size;
  Dim3 block_index;
  std::uint32_t dynamic_shared_bytes;
};

struct Thread {
  const Block* block;
  Dim3 index;
};

inline constexpr const char* entry_symbol = "heddle_kernel";

/// Simd code runs a whole block. `arguments` and `shared` repeat the block's, so that the compiler
/// knows them to be distinct.
using BlockEntry = void(const Block* block, const std::byte* arguments, std::byte* shared,
                        std::byte* scratch);

/// Reference code runs one thread.
using ThreadEntry = void(const Thread* thread);

} // namespace heddle::host

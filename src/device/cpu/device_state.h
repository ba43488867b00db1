#pragma once

#include "checker/checker.h"
#include "device/cpu/memory_pool.h"
#include "device/cpu/order_notes.h"
#include "device/cpu/print.h"
#include "runtime/health.h"
#include "runtime/runtime.h"

namespace heddle::cpu {

/// What the streams, images and running kernels of one device share.
struct DeviceState {
  static constexpr std::size_t default_stack_limit = 1 << 10;
  static constexpr std::size_t default_print_limit = 1 << 20;
  static constexpr std::size_t default_heap_limit = 8 << 20;

  Runtime& runtime;
  const Backend backend;
  const DeviceProperties properties;
  checker::Checker* const checker = checker::Checker::of(runtime); ///< Usually null.
  const bool is_tracked = checker && checker->checks.tracks_memory();
  const OrderNotes order{is_tracked ? &checker->streams : nullptr};
  const unsigned workers = is_tracked ? 1 : properties.processors;
  std::atomic<std::size_t> stack_limit = default_stack_limit;
  std::atomic<std::size_t> print_limit = default_print_limit;
  Health health{};
  PrintBuffer output{};
  MemoryPool memory{256, properties.memory_bytes, checker != nullptr};
  MemoryPool heap{16, default_heap_limit, checker != nullptr}; ///< For malloc in kernels.

  /// Ends a wait: shows what kernels have printed, and says whether one failed.
  Status report() {
    output.flush();
    return health.status();
  }
};

} // namespace heddle::cpu

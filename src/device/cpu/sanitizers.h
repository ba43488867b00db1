// What sanitizers must be told when a thread changes stacks. In other builds all this is empty.
#pragma once

#include "support/bytes.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#include <tuple>
#elif __has_feature(thread_sanitizer)
#include <memory>
#include <sanitizer/tsan_interface.h>
#endif

/// For a function that changes stacks, never returns, or reads the frames of others.
#define HEDDLE_UNWATCHED [[clang::disable_sanitizer_instrumentation]]

namespace heddle::cpu {

/// AddressSanitizer's view of a stack. It keeps a flow's `locals` elsewhere, and frees them if a
/// switch has nowhere to save them.
struct WatchedStack {
#if __has_feature(address_sanitizer)
  /// A flow that was given up may have left its marks on `memory`.
  static WatchedStack fresh(ByteView memory) {
    __asan_unpoison_memory_region(memory.data(), memory.size());
    return {memory.data(), memory.size()};
  }

  HEDDLE_UNWATCHED void begin_switch(void** locals) const {
    // An overflow must come now, since its handler could not switch in the middle of a switch.
    constexpr std::ptrdiff_t needed = 8 << 10;
    std::ignore = char{static_cast<const volatile char*>(__builtin_frame_address(0))[-needed]};
    __sanitizer_start_switch_fiber(locals, bottom, size);
  }

  /// Gives the stack that was left.
  HEDDLE_UNWATCHED static WatchedStack end_switch(void* locals) {
    WatchedStack left;
    __sanitizer_finish_switch_fiber(locals, &left.bottom, &left.size);
    return left;
  }

  const void* bottom = nullptr;
  std::size_t size = 0;
#else
  static WatchedStack fresh(ByteView /*memory*/) { return {}; }
  void begin_switch(void** /*locals*/) const {}
  static WatchedStack end_switch(void* /*locals*/) { return {}; }
#endif
};

/// ThreadSanitizer's record of the calls and signal handlers that some flows are in. Those of a
/// block share one, since it is as costly as a thread. It is of no use once a flow is given up.
class WatchedCalls {
public:
#if __has_feature(thread_sanitizer)
  /// Charges what happens during `resume` to this record.
  auto during(auto resume) {
    if (!fiber_)
      fiber_.reset(__tsan_create_fiber(0));
    void* caller = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(fiber_.get(), 0);
    const auto result = resume();
    __tsan_switch_to_fiber(caller, 0);
    return result;
  }

private:
  std::unique_ptr<void, void (*)(void*)> fiber_{nullptr, __tsan_destroy_fiber};
#else
  auto during(auto resume) { return resume(); }
#endif
};

} // namespace heddle::cpu

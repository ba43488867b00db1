// How the runtime tells an AMD code object what it cannot know until it is loaded.
#pragma once

#include "protocol/report_buffer.h"

#include <cstdint>

namespace heddle::amd {

/// A variable in the code object, which it has only if it needs it. It holds Bindings and then the
/// addresses of Image::variables, as far as the last that the kernel uses.
inline constexpr const char* bindings_symbol = "heddle_bindings";

struct Bindings {
  ReportBuffer* reports;
  std::uint64_t tick_nanoseconds; ///< The period of the GPU's steady counter.
};

} // namespace heddle::amd

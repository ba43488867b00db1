#pragma once

#include "array/call.h"

namespace heddle::arrays {

/// As in Python, ends count from the end if they are negative, and stop at the axis's own.
inline native::Axis indices_of(const Slice& slice, Index extent) {
  if (slice.step == 0)
    refuse("a slice cannot have a step of 0");
  const Index step = std::clamp(slice.step, -extent - 1, extent + 1);
  const Index lowest = step > 0 ? 0 : -1;
  const auto end_at = [&](std::optional<Index> given, bool is_low) {
    if (!given)
      return is_low ? lowest : lowest + extent;
    return std::clamp(*given < 0 ? *given + extent : *given, lowest, lowest + extent);
  };
  return native::range(end_at(slice.start, step > 0), end_at(slice.stop, step < 0), step).axes[0];
}

} // namespace heddle::arrays

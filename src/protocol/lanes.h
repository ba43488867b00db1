#pragma once

#include <bit>
#include <cstdint>

namespace heddle {

/// Calls `visit` with each lane of `mask`, in order.
[[gnu::always_inline]] inline void for_each_lane(std::uint32_t mask, auto visit) {
  for (; mask != 0; mask &= mask - 1)
    visit(static_cast<unsigned>(std::countr_zero(mask)));
}

} // namespace heddle

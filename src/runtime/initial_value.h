#pragma once

#include "protocol/image.h"

namespace heddle {

/// Writes all of `variable` to host memory at `to`. `addresses` says where the kernels see each
/// variable of its image.
void write_initial_value(const VariableInfo& variable, std::span<std::byte* const> addresses,
                         std::byte* to);

} // namespace heddle

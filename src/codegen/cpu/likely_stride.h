#pragma once

#include "codegen/cpu/shapes.h"

namespace heddle::cpu {

/// The stride that a value has in most gangs, though not provably in all. Indices such as
/// min(i, n - 1), or y * width + x with x = i % width and y = i / width, are contiguous except at
/// an edge, so a test at run time usually saves a gather. This is only a guess, and may be wrong.
std::optional<std::int64_t> likely_stride(const llvm::Value& value, const Shapes& shapes);

} // namespace heddle::cpu

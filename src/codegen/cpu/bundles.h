#pragma once

#include "codegen/cpu/shapes.h"

namespace heddle::cpu {

/// Joins a thread's accesses to neighbouring elements, where each alone would be a gather or a
/// scatter: the fields of a float4, or a run of items in a thread's part of a tile.
///
///     x = load p;  y = load p + 4;  z = load p + 8;  w = load p + 12    =>    xyzw = load p
///
/// Needs:  a region and its shapes.
/// Leaves: accesses of 2, 4 or 8 bytes as integers, and of 16 as vectors. If it returns true, the
///         shapes are out of date.
bool bundle_accesses(llvm::Function& region, const Shapes& shapes);

} // namespace heddle::cpu

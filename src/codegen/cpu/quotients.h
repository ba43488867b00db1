#pragma once

#include "codegen/cpu/shapes.h"

namespace heddle::cpu {

/// Many kernels find their coordinates by dividing a thread's number. Nearly every gang has one
/// quotient, and so consecutive remainders. This makes that certain, by letting the lanes that
/// share the first one's quotient go first, and any others afterwards:
///
///     y = i / n           do {  y = Leader(i) / n;  x = i - y * n
///     x = i % n     =>          if (x < n) rest
///     rest                } while (x >= n)
///
/// Needs:  a region and its shapes.
/// Leaves: canonical flow. If it returns true, the shapes are out of date.
bool share_quotients(llvm::Function& region, const Shapes& shapes);

} // namespace heddle::cpu

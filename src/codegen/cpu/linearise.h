#pragma once

#include "codegen/cpu/gang_builder.h"

namespace heddle::cpu {

/// Emits one region for one gang, starting with the lanes of `gang.mask()`, and leaves `gang` just
/// after it. Markers are passed to `emit_marker`.
///
/// Only divergent branches are linearised. Each node is followed by the nodes that it dominates, in
/// topological order, and each of those is skipped if no lane has come to it:
///
///     A: br c, B, C           A;  mB = m & c;  mC = m & ~c
///     B: br D           =>    if (any(mB)) B
///     C: br D                 if (any(mC)) C
///     D:                      D, with m again
///
/// A branch that the whole gang takes together, while no other lanes wait, stays a jump. A loop
/// goes round while any lane is left in it. Where it pays, a node gets a second, unmasked copy for
/// when all lanes are on.
///
/// Masks and phis are kept in allocas, for SROA to remove.
void linearise(GangBuilder& gang, unsigned region,
               llvm::function_ref<void(llvm::CallInst&)> emit_marker);

} // namespace heddle::cpu

// Warp operations whose lanes may not arrive in lock-step: those on both sides of a divergent
// branch, and those that lanes reach after polling apart.
#pragma once

#include "codegen/cpu/regions.h"
#include "codegen/cpu/shapes.h"
#include "codegen/host/kernel.h"

namespace heddle::cpu {

/// Lets the copies of each warp operation in a kernel's regions be traced back to it.
void number_warp_operations(llvm::Function& kernel);

/// Makes a resume point of each such operation, at which a lane waits for those of its mask:
///
///     r = shuffle(mask, x, lane)   =>   Post(mask, x);  Meet;  r = shuffle(mask, Collect(), lane)
///
/// The operations after it need none of their own while they have the same mask.
///
/// Needs:  numbered operations, and the regions and shapes of the kernel as it is.
/// Leaves: a kernel whose regions must be made again. Returns how many it made.
unsigned add_meetings(host::Kernel& kernel, const Regions& regions, const Shapes& shapes);

} // namespace heddle::cpu

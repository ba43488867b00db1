#pragma once

#include "array/fuser/sketch.h"
#include "runtime/properties.h"

namespace heddle::arrays {

/// Gives a sketch's loops to threads, so that neighbouring lanes touch neighbouring elements: it
/// joins axes that lie evenly, spreads contiguous loops across warps, and tiles transposed reads.
///
/// Leaves: a whole plan, the count of blocks, and every argument but the addresses.
void arrange(Sketch& sketch, const DeviceProperties& device);

} // namespace heddle::arrays

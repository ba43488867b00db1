#pragma once

#include "codegen/cpu/shapes.h"
#include "codegen/host/kernel.h"

namespace heddle::cpu {

/// Builds the function that runs a whole block, a host::BlockEntry. Each region becomes a loop over
/// the gangs.
///
/// Usually all threads are in step: they meet the same barriers, so one scalar says which region is
/// next. Otherwise each lane has its own resume point. The block is then swept repeatedly, for the
/// lanes that have yielded or are meeting while there are any, and else for those that wait at
/// barriers.
void schedule_regions(host::Kernel& kernel, const Regions& regions, const Shapes& shapes);

} // namespace heddle::cpu

#pragma once

#include "codegen/cpu/shapes.h"

namespace heddle::cpu {

/// A loop whose trips are far apart in memory defeats the processor's prefetcher. But the next
/// gangs will go round the same loop just beside this one, so each trip can fetch their data. That
/// is done in loops that look as if they stream through memory, or with `contrary` in the others.
///
/// Needs:  a region and its shapes.
/// Leaves: Prefetch markers, and the shapes as they were. Returns whether any loop could have them.
bool add_prefetches(const FlowGraph& region, const Shapes& shapes, bool contrary);

} // namespace heddle::cpu

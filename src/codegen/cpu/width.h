// The cost model that picks how many threads make a gang.
#pragma once

#include "codegen/cpu/shapes.h"
#include "codegen/host/kernel.h"

namespace heddle::cpu {

/// Two registers of floats: enough independent work to hide most latency.
unsigned usual_width(const host::Target& target);

/// The width that suits a kernel, judging by its shapes at the usual width. It is 1 where vectors
/// would spend their time gathering for a few lanes.
unsigned choose_width(host::Kernel& kernel, const Regions& regions, const Shapes& shapes);

} // namespace heddle::cpu

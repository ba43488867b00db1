// The cost model that picks how many threads make a gang.
#pragma once

#include "codegen/cpu/shapes.h"
#include "codegen/host/kernel.h"

namespace heddle::cpu {

/// Two registers of floats: enough independent work to hide most latency.
unsigned usual_width(const host::Target& target);

struct Widths {
  unsigned best;
  unsigned second = 0; ///< 0 if no other is likely to be better.
};

/// The widths that suit a kernel, judging by its shapes at the usual width. One is 1 where vectors
/// would spend their time gathering for a few lanes.
Widths choose_widths(const host::Target& target, const Regions& regions, const Shapes& shapes);

} // namespace heddle::cpu

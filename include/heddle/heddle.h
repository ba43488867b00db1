// Heddle's own API: parallel loops and algorithms, in plain C++, for any device.
// docs/native.md is its manual.
#pragma once

#ifdef __HEDDLE_DETECT_NATIVE__
#pragma heddle native // `heddle cc` starts again, with a pass for devices.
#endif

#include "native/buffer.h"
#include "native/compile.h"
#include "native/double_double.h"
#include "native/random.h"

#ifdef __HEDDLE_NATIVE__
#include "algorithms/elementwise.h"
#include "algorithms/histogram.h"
#include "algorithms/reduce.h"
#include "algorithms/scan.h"
#include "algorithms/search.h"
#include "algorithms/select.h"
#include "algorithms/sort.h"
#include "native/atomic.h"
#include "native/forall.h"
#include "native/group.h"
#else
namespace heddle::native {
template <class... Arguments> void forall(const Arguments&...) {
  static_assert(sizeof...(Arguments) < 0,
                "a source with loops is built by `heddle cc`, or heddle_add_kernels in CMake");
}
} // namespace heddle::native
#endif

namespace heddle {
using namespace native;
} // namespace heddle

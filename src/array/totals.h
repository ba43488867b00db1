// Reductions and scans as graphs. A long one is cut into windows, whose totals are stored and then
// combined in the same way. That fills the device, and makes sums nearly as accurate as pairwise
// ones.
#pragma once

#include "array/graph/build.h"

namespace heddle::arrays {

/// Leaves each of the axes with one index. None of them is empty.
Array reduced(Operation operation, Array x, const PerAxis<int>& axes);

/// The index of the best value along one axis, which is left with one index.
Array position_of_best(Operation operation, const Array& x, int axis);

/// For Add and Multiply.
Array scanned(Operation operation, const Array& x, int axis);

} // namespace heddle::arrays

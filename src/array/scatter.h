// Reading and writing elements at computed places.
#pragma once

#include "array/graph/layout.h"

namespace heddle::arrays {

/// The elements of `source`, counted row after row, at `offsets`.
Array gathered(Array source, Array offsets);

/// A new array whose every element is given by one of `values`. Negative offsets are passed over.
Array scattered(Array values, Array offsets, Extents shape);

/// Writes into a stored array that nothing else can see. `values` has its type, and `offsets`, if
/// there are any, the shape of `values`.
void write(const Array& target, Strides strides, Array values, Array offsets = {});

/// Where a mask is true, counting row after row. It waits for their number.
Array positions_where(const Array& mask);

} // namespace heddle::arrays

// Shapes and axes, within the library.
#pragma once

#include "array/call.h"

#include <boost/container/small_vector.hpp>

namespace heddle::arrays {

/// Few arrays have more axes than fit here without an allocation.
template <class T> using PerAxis = boost::container::small_vector<T, 5>;
using Extents = PerAxis<Index>;

inline Extents extents_of(const Shape& shape) { return {shape.begin(), shape.end()}; }
inline int rank_of(const Extents& shape) { return static_cast<int>(shape.size()); }
std::string text_of(const Extents& shape);

/// Refuses a negative extent, and more elements than any memory could hold.
Index size_of(const Extents& shape);
/// Those of elements that lie row after row.
Extents dense_strides(const Extents& shape);

/// Refuses shapes that do not match.
Extents broadcast(const Extents& left, const Extents& right);

/// Counts from the end if `axis` is negative, and refuses one that is out of range.
int resolve(int axis, int rank);
/// Also refuses an axis that is named twice.
PerAxis<int> resolve(const Axes& axes, int rank);

} // namespace heddle::arrays

// How a node's elements, or those that it is made from, lie in memory.
#pragma once

#include "array/graph/node.h"

namespace heddle::arrays {

/// An array, as a view of one whose elements lie row after row, or will once it is stored.
struct Layout {
  Array source;
  Strides strides;
};

Layout layout_of(const Array& array);
/// The same, for a source in which the array's own elements lie row after row.
Layout dense_layout_of(const Array& array);
/// Queues the work that stores the source, and gives the address of the array's first element.
std::byte* address_of(const Layout& layout);

/// Whether counting on along `inner`, past its end, reaches the later indices along `outer`, in
/// everything that the array reads. Any axes between them are known to lie evenly.
bool lies_evenly(const Array& array, int outer, int inner);

/// The axis along which the array streams through memory of about its own size, if there is one.
std::optional<int> streaming_axis(const Array& array);

} // namespace heddle::arrays

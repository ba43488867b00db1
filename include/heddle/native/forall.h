#pragma once

#include "launch.h"

namespace heddle::native {

/// Queues a call of `body` for each index, in any order and at the same time. The body takes one
/// integer for each axis, and captures by value.
template <int N, Layout layout, class Body>
void forall(Range<N, layout> indices, Body body, const Options& options = {}) {
  using Loop = detail::EachIndex<N, layout, Body>;
  Loop{indices, body}.launch(detail::kernel_for<Loop>(), options);
}

template <int N, class Body> void forall(Shape<N> shape, Body body, const Options& options = {}) {
  forall(range(shape), body, options);
}

template <class Body> void forall(Index count, Body body, const Options& options = {}) {
  forall(range(count), body, options);
}

} // namespace heddle::native

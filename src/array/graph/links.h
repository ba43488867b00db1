// Linear maps between indices, which is all that a view is.
#pragma once

#include "array/extents.h"

#include <span>

namespace heddle::arrays {

/// Adds `step` times the index along `from` to the index along the source's axis `to`.
///
/// After a reshape, an index may pass the end of its axis. It then counts on into the axis before,
/// and `lies_evenly` has shown that this reaches the right elements.
struct Link {
  /// Stands for an index that is always 1.
  static constexpr int origin = -1;

  int to;
  int from;
  Index step;

  bool operator==(const Link&) const = default;
};

using Links = PerAxis<Link>;

/// Sorts them and joins like ones, so that equal maps compare equal.
void normalise(Links& links);

/// Goes through `first`, and then through `second`.
Links compose(const Links& first, const Links& second);

/// Where elements lie in memory, counted in elements.
struct Strides {
  Index origin = 0;
  Extents steps;

  bool operator==(const Strides&) const = default;
};

/// Those of a view with `rank` axes, whose source has `source_steps`.
Strides strides_through(const Links& links, std::size_t rank, const Extents& source_steps);

} // namespace heddle::arrays

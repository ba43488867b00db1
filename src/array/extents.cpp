#include "array/extents.h"

#include <numeric>

namespace heddle::arrays {

std::string text_of(const Extents& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

Index size_of(const Extents& shape) {
  constexpr Index most_elements = Index{1} << 58; // So that their bytes can be counted too.
  Index size = 1;
  bool is_empty = false;
  for (const Index extent : shape) {
    if (extent < 0)
      refuse("the shape {} has a negative extent", text_of(shape));
    is_empty |= extent == 0;
    if (__builtin_mul_overflow(size, std::max<Index>(extent, 1), &size) || size > most_elements)
      Call::raise({ErrorCode::OutOfMemory,
                   fmt::format("the shape {} has more than 2^58 elements", text_of(shape))});
  }
  return is_empty ? 0 : size;
}

Extents dense_strides(const Extents& shape) {
  Extents strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), Index{1}, std::multiplies());
  return strides;
}

Extents broadcast(const Extents& left, const Extents& right) {
  Extents result = left.size() >= right.size() ? left : right;
  const Extents& shorter = left.size() >= right.size() ? right : left;
  auto extent = result.end() - rank_of(shorter);
  for (const Index other : shorter) {
    if (*extent != other && *extent != 1 && other != 1)
      refuse("the shapes {} and {} cannot be broadcast together", text_of(left), text_of(right));
    *extent = other == 1 ? *extent : other;
    ++extent;
  }
  return result;
}

int resolve(int axis, int rank) {
  if (axis < -rank || axis >= rank)
    refuse("there is no axis {} among {}", axis, rank);
  return axis < 0 ? axis + rank : axis;
}

PerAxis<int> resolve(const Axes& axes, int rank) {
  PerAxis<int> resolved(axes.chosen ? 0 : rank);
  std::iota(resolved.begin(), resolved.end(), 0);
  if (axes.chosen)
    for (const int axis : *axes.chosen) {
      if (std::ranges::count(resolved, resolve(axis, rank)) > 0)
        refuse("axis {} is named twice", resolve(axis, rank));
      resolved.push_back(resolve(axis, rank));
    }
  return resolved;
}

} // namespace heddle::arrays

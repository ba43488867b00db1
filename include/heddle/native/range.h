// Shapes, and the sets of indices that loops run over. The last axis varies fastest.
#pragma once

#include "error.h"

#include <type_traits>

namespace heddle::native {

/// Whether the last axis is known to advance by 1, which makes for much faster code.
enum class Layout { Dense, Strided };

namespace detail {

template <bool condition> using If = std::enable_if_t<condition, bool>;

template <class... T> constexpr bool are_integers = (std::is_integral_v<T> && ...);

constexpr Index divide_up(Index count, Index size) { return count / size + (count % size != 0); }

} // namespace detail

template <int N> class Shape {
  static_assert(N >= 1 && N <= 3, "shapes have 1 to 3 axes");

public:
  constexpr Shape() = default;
  template <class... Int, detail::If<sizeof...(Int) == N && detail::are_integers<Int...>> = true>
  constexpr Shape(Int... extents) : extents_{static_cast<Index>(extents)...} {}

  constexpr Index operator[](int axis) const { return extents_[axis]; }
  constexpr Index& operator[](int axis) { return extents_[axis]; }

  constexpr Index size() const {
    if constexpr (N == 1)
      return extents_[0];
    else
      return extents_[0] * extents_[1] * (N == 3 ? extents_[N - 1] : 1);
  }

  /// The same with three axes, the added ones first.
  constexpr Shape<3> padded(Index filler = 1) const {
    Shape<3> result(filler, filler, filler);
    for (int axis = 0; axis < N; ++axis)
      result[3 - N + axis] = extents_[axis];
    return result;
  }

  /// Such as "480 x 640".
  std::string text() const {
    std::string result = std::to_string(extents_[0]);
    for (int axis = 1; axis < N; ++axis)
      result += " x " + std::to_string(extents_[axis]);
    return result;
  }

  friend constexpr bool operator==(const Shape& left, const Shape& right) {
    for (int axis = 0; axis < N; ++axis)
      if (left[axis] != right[axis])
        return false;
    return true;
  }
  friend constexpr bool operator!=(const Shape& left, const Shape& right) {
    return !(left == right);
  }

private:
  Index extents_[N]{};
};

template <class... Int> Shape(Int...) -> Shape<sizeof...(Int)>;

/// The indices first, first + step, and so on.
struct Axis {
  Index first = 0;
  Index count = 0;
  Index step = 1;

  constexpr Index operator[](Index position) const { return first + position * step; }
};

/// Every combination of one index from each axis.
template <int N, Layout layout = Layout::Dense> struct Range {
  Axis axes[N];

  constexpr Shape<N> shape() const {
    Shape<N> result;
    for (int axis = 0; axis < N; ++axis)
      result[axis] = axes[axis].count;
    return result;
  }

  constexpr bool empty() const {
    for (const Axis& axis : axes)
      if (axis.count <= 0)
        return true;
    return false;
  }

  /// Leaves out `margin` indices at both ends of every axis.
  constexpr Range shrink(Index margin) const {
    Range result = *this;
    for (Axis& axis : result.axes)
      axis = {axis[margin], axis.count - margin > margin ? axis.count - 2 * margin : 0, axis.step};
    return result;
  }

  /// Keeps the first index of every axis, and then one in `step`.
  Range<N, Layout::Strided> by(Index step, Site site = Site::here()) const {
    detail::require(step > 0, "by() needs a step above 0", site);
    Range<N, Layout::Strided> result;
    for (int axis = 0; axis < N; ++axis)
      result.axes[axis] = {axes[axis].first, detail::divide_up(axes[axis].count, step),
                           axes[axis].step * step};
    return result;
  }
};

/// From `first` to just before `end`, which may lie on either side of it.
inline Range<1, Layout::Strided> range(Index first, Index end, Index step,
                                       Site site = Site::here()) {
  using Distance = std::uint64_t;
  detail::require(step != 0, "a range needs a step other than 0", site);
  if (step > 0 ? end <= first : end >= first)
    return {{{first, 0, step}}};
  const Distance distance = step > 0 ? Distance(end) - first : Distance(first) - end;
  const Distance count = (distance - 1) / (step > 0 ? step : -Distance(step)) + 1;
  detail::require(count <= INT64_MAX, "a range holds fewer than 2^63 indices", site);
  return {{{first, static_cast<Index>(count), step}}};
}

inline Range<1> range(Index first, Index end, Site site = Site::here()) {
  return {{range(first, end, 1, site).axes[0]}};
}

constexpr Range<1> range(Index count) { return {{{0, count > 0 ? count : 0}}}; }

template <int N> constexpr Range<N> range(Shape<N> shape) {
  Range<N> result;
  for (int axis = 0; axis < N; ++axis)
    result.axes[axis] = range(shape[axis]).axes[0];
  return result;
}

/// The product: `range(height) * range(width)` has an index for each pixel.
template <int N, Layout outer_layout, int M, Layout layout>
constexpr Range<N + M, layout> operator*(Range<N, outer_layout> outer, Range<M, layout> inner) {
  Range<N + M, layout> result;
  for (int axis = 0; axis < N + M; ++axis)
    result.axes[axis] = axis < N ? outer.axes[axis] : inner.axes[axis - N];
  return result;
}

} // namespace heddle::native

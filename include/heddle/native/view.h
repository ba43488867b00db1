#pragma once

#include "range.h"

#ifndef HEDDLE_CHECK_BOUNDS
#if defined(__HEDDLE_DEBUG__) && !defined(NDEBUG)
#define HEDDLE_CHECK_BOUNDS 1
#else
#define HEDDLE_CHECK_BOUNDS 0
#endif
#endif

namespace heddle::native {

/// In a slice, a whole axis.
inline constexpr struct All {
} all;

namespace detail {

#if HEDDLE_CHECK_BOUNDS
/// An index that knows where it was written.
struct Subscript {
  Subscript(Index index, Site site = Site::here()) : index(index), site(site) {}

  Index index;
  Site site;
};

inline Index within(Index extent, Subscript subscript) {
  require(subscript.index >= 0 && subscript.index < extent, "an index lies outside its view",
          subscript.site);
  return subscript.index;
}
#else
using Subscript = Index;

constexpr Index within(Index /*extent*/, Index index) { return index; }
#endif

template <class... T> using Last = typename decltype((std::common_type<T>(), ...))::type;

} // namespace detail

/// Elements that something else owns, with up to three axes. Kernels capture views by value.
template <class T, int N = 1, Layout layout = Layout::Dense> class View {
  using Subscript = detail::Subscript;

public:
  using value_type = std::remove_const_t<T>;
  static constexpr int rank = N;

  constexpr View() = default;

  /// Of elements with no gaps between them, row after row.
  constexpr View(T* data, Shape<N> shape) : data_(data), shape_(shape) {
    strides_[N - 1] = 1;
    for (int axis = N - 1; axis > 0; --axis)
      strides_[axis - 1] = strides_[axis] * shape[axis];
  }

  /// Strides count elements.
  View(T* data, Shape<N> shape, Shape<N> strides, Site site = Site::here())
      : data_(data), shape_(shape), strides_(strides) {
    detail::require(layout == Layout::Strided || strides[N - 1] == 1,
                    "the last stride of a dense view is 1; use a StridedView", site);
  }

  /// A view converts to one that is constant, or strided.
  template <class U, Layout other_layout,
            detail::If<std::is_convertible_v<U (*)[], T (*)[]> && other_layout <= layout> = true>
  constexpr View(View<U, N, other_layout> other)
      : data_(other.data_), shape_(other.shape_), strides_(other.strides_) {}

  constexpr T* data() const { return data_; }
  constexpr Shape<N> shape() const { return shape_; }
  constexpr Index extent(int axis) const { return shape_[axis]; }
  constexpr Index stride(int axis) const {
    return layout == Layout::Dense && axis == N - 1 ? 1 : strides_[axis];
  }
  constexpr Index size() const { return shape_.size(); }
  constexpr bool empty() const { return size() == 0; }
  constexpr Range<N> indices() const { return range(shape_); }

  T& operator()(Subscript x) const { return element(x); }
  T& operator()(Subscript y, Subscript x) const { return element(y, x); }
  T& operator()(Subscript z, Subscript y, Subscript x) const { return element(z, y, x); }

  /// An element; or with more axes, the view that has one fewer.
  decltype(auto) operator[](Subscript index) const {
    if constexpr (N == 1) {
      return element(index);
    } else {
      View<T, N - 1, layout> part;
      part.data_ = data_ + detail::within(shape_[0], index) * stride(0);
      for (int axis = 1; axis < N; ++axis)
        part.set_axis(axis - 1, shape_[axis], stride(axis));
      return part;
    }
  }

  /// Takes, for each axis, a range, `all`, or an index, which removes the axis.
  template <class... Choice> auto slice(Choice... choices) const {
    static_assert(sizeof...(Choice) == N, "a slice needs one argument for each axis");
    using Last = detail::Last<Choice...>;
    constexpr bool stays_dense = std::is_same_v<Last, All> || std::is_same_v<Last, Range<1>>;
    const Axis axes[] = {axis_for(choices)...};
    constexpr bool is_kept[] = {!std::is_integral_v<Choice>...};
    constexpr bool is_whole[] = {std::is_same_v<Choice, All>...};

    View<T, (0 + ... + !std::is_integral_v<Choice>), stays_dense ? layout : Layout::Strided> part;
    part.data_ = data_;
    for (int axis = 0, kept = 0; axis < N; ++axis) {
      const Axis chosen = is_whole[axis] ? Axis{0, shape_[axis]} : axes[axis];
      if (chosen.count > 0) {
        detail::require(holds(axis, chosen[0]) && holds(axis, chosen[chosen.count - 1]),
                        "a slice lies outside its view", {"", 0});
        part.data_ += chosen.first * stride(axis);
      }
      if (is_kept[axis])
        part.set_axis(kept++, chosen.count, chosen.step * stride(axis));
    }
    return part;
  }

  /// With its axes in the opposite order.
  constexpr View<T, N, Layout::Strided> transposed() const {
    View<T, N, Layout::Strided> result = *this;
    for (int axis = 0; axis < N; ++axis)
      result.set_axis(N - 1 - axis, shape_[axis], stride(axis));
    return result;
  }

  constexpr T* begin() const {
    static_assert(N == 1 && layout == Layout::Dense,
                  "only a dense view with one axis has iterators");
    return data_;
  }
  constexpr T* end() const { return begin() + size(); }

private:
  template <class, int, Layout> friend class View;

  template <class... Subscripts> T& element(Subscripts... subscripts) const {
    static_assert(sizeof...(Subscripts) == N, "a view needs one index for each axis");
    T* address = data_;
    int axis = 0;
    ((address += detail::within(shape_[axis], subscripts) * stride(axis), ++axis), ...);
    return *address;
  }

  constexpr bool holds(int axis, Index index) const { return index >= 0 && index < shape_[axis]; }

  constexpr void set_axis(int axis, Index extent, Index stride) {
    shape_[axis] = extent;
    strides_[axis] = stride;
  }

  static constexpr Axis axis_for(All) { return {}; }
  static constexpr Axis axis_for(Index index) { return {index, 1}; }
  template <Layout any> static constexpr Axis axis_for(Range<1, any> range) {
    return range.axes[0];
  }

  T* data_ = nullptr;
  Shape<N> shape_;
  Shape<N> strides_;
};

template <class T, int N = 1> using StridedView = View<T, N, Layout::Strided>;

template <class T, class Int, detail::If<std::is_integral_v<Int>> = true> View(T*, Int) -> View<T>;

} // namespace heddle::native

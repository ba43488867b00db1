// Buffers, and copies between them, views and the host's containers.
#pragma once

#include "memory.h"
#include "view.h"

#include <initializer_list>
#include <iterator>

namespace heddle::native {

template <class T, int N> class Buffer;

namespace detail {

/// Such as std::vector, std::array and std::span.
template <class Container>
using ItemOf = std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>;

template <class T, int N, Layout layout> View<T, N, layout> view_of(View<T, N, layout> view) {
  return view;
}
template <class T, int N> View<T, N> view_of(const Buffer<T, N>& buffer) { return buffer.view(); }

template <class Source, class = void> constexpr bool has_shape = false;
template <class Source>
constexpr bool has_shape<Source, std::void_t<decltype(view_of(std::declval<Source>()))>> = true;

template <int N, int M> void require_same_shape(Shape<N> left, Shape<M> right, Site site) {
  static_assert(N == M, "these need the same number of axes");
  if (left != right)
    refuse("the shapes " + left.text() + " and " + right.text() + " differ", site);
}

/// One end of a copy. A container takes the shape of the `other` end.
template <class End, class Other> auto end_of_copy(End& end, const Other& other, Site site) {
  if constexpr (has_shape<End&>) {
    return view_of(end);
  } else if constexpr (has_shape<const Other&>) {
    require_same_shape(Shape(std::size(end)), Shape(other.size()), site);
    return View(std::data(end), other.shape());
  } else {
    return View(std::data(end), std::size(end));
  }
}

template <class T, int N, Layout layout> Shape<3> strides_of(View<T, N, layout> view) {
  static_assert(layout == Layout::Dense, "a strided view cannot be copied; use transform");
  Shape<N> strides;
  for (int axis = 0; axis < N; ++axis)
    strides[axis] = view.stride(axis);
  return strides.padded(0);
}

template <class From, class To>
void copy_any(From& from, To& to, bool waits, const Options& options) {
  const auto source = end_of_copy(from, to, options.site);
  const auto target = end_of_copy(to, from, options.site);
  using T = typename decltype(source)::value_type;
  static_assert(std::is_same_v<decltype(target.data()), T*>,
                "a copy needs a writable target of the same type");
  require_same_shape(source.shape(), target.shape(), options.site);
  transfer({source.data(), strides_of(source), target.data(), strides_of(target),
            source.shape().padded(), sizeof(T)},
           waits, options);
}

} // namespace detail

/// Copies after the work that is already queued, and waits. Each end is a buffer, a dense view or a
/// contiguous container of the host.
template <class From, class To> void copy(const From& from, To&& to, const Options& options = {}) {
  detail::copy_any(from, to, /*waits=*/true, options);
}

/// Only queues the copy, unless its target is ordinary host memory. A source in such memory may be
/// changed at once.
template <class From, class To>
void copy_async(const From& from, To&& to, const Options& options = {}) {
  detail::copy_any(from, to, /*waits=*/false, options);
}

/// Elements that stay on a device. Copies of a Buffer share them, and the last to go waits for the
/// work that has been queued.
template <class T, int N = 1> class Buffer {
  static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "the elements of a buffer are copied byte by byte, so they cannot own anything");
  static_assert(alignof(T) <= 256, "buffers are aligned to 256 bytes");

public:
  using value_type = std::remove_const_t<T>;
  static constexpr int rank = N;

  Buffer() = default;

  /// Every byte starts as zero, unless the placement says otherwise.
  explicit Buffer(Shape<N> shape, const Placement& placement = {})
      : Buffer(detail::allocate(shape.padded(), sizeof(T), placement), shape) {}

  /// With a copy of a container's values, row after row.
  template <class Container, class = detail::ItemOf<const Container>>
  Buffer(Shape<N> shape, const Container& values, const Placement& placement = {})
      : Buffer(shape, {placement.memory, placement.device, false, placement.site}) {
    copy(values, View(const_cast<value_type*>(data()), shape), {{}, {}, 0, 0, placement.site});
  }

  template <class Container, class = detail::ItemOf<const Container>,
            detail::If<N == 1 && !detail::has_shape<const Container&>> = true>
  Buffer(const Container& values, const Placement& placement = {})
      : Buffer(Shape(std::size(values)), values, placement) {}

  template <int axes = N, detail::If<axes == 1> = true>
  Buffer(std::initializer_list<value_type> values, const Placement& placement = {})
      : Buffer(Shape(values.size()), values, placement) {}

  Buffer(detail::Storage storage, Shape<N> shape) : storage_(std::move(storage)), shape_(shape) {}

  Buffer(const Buffer&) = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }

  View<T, N> view() const { return {data(), shape_}; }
  /// What CUDA code in the same program takes.
  T* data() const { return reinterpret_cast<T*>(storage_.get()); }
  Shape<N> shape() const { return shape_; }
  Index extent(int axis) const { return shape_[axis]; }
  Index size() const { return shape_.size(); }
  bool empty() const { return size() == 0; }
  Range<N> indices() const { return range(shape_); }
  /// An empty buffer is on the current device.
  Device device() const { return detail::settle({}, data()).stream->device(); }

  /// The same elements, in another shape of the same size.
  template <int M> Buffer<T, M> reshaped(Shape<M> shape, Site site = Site::here()) const {
    detail::require_same_shape(Shape(size()), Shape(range(shape).shape().size()), site);
    return {storage_, range(shape).shape()};
  }
  Buffer<T> flat() const { return {storage_, size()}; }

  /// A copy of the elements, by default on the same device.
  Buffer<value_type, N> clone(const Placement& placement = {}) const {
    Buffer<value_type, N> result(
        shape_, {placement.memory, placement.device.value_or(device()), false, placement.site});
    copy(*this, result, {{}, {}, 0, 0, placement.site});
    return result;
  }

  std::vector<value_type> to_vector(const Options& options = {}) const {
    static_assert(!std::is_same_v<value_type, bool>, "std::vector<bool> holds no bools; use copy");
    std::vector<value_type> values(size());
    copy(*this, values, options);
    return values;
  }

private:
  void swap(Buffer& other) noexcept {
    storage_.swap(other.storage_);
    std::swap(shape_, other.shape_);
  }

  detail::Storage storage_;
  Shape<N> shape_;
};

template <class Container, detail::If<!detail::has_shape<const Container&>> = true>
Buffer(const Container&, const Placement& = {})
    -> Buffer<std::remove_const_t<detail::ItemOf<const Container>>>;

/// Lends memory to a device, until the last copy of the result has gone; it then holds what kernels
/// wrote. Nothing is copied if the device can reach it, and it is never freed.
template <class T, int N>
Buffer<T, N> borrow(T* data, Shape<N> shape, const Options& options = {}) {
  return {detail::borrow_bytes(data, shape.padded(), sizeof(T), !std::is_const_v<T>, options),
          shape};
}

template <class T> Buffer<T> borrow(T* data, Index count, const Options& options = {}) {
  return borrow(data, Shape(count), options);
}

template <class Container>
Buffer<detail::ItemOf<Container>> borrow(Container& values, const Options& options = {}) {
  return borrow(std::data(values), Shape(std::size(values)), options);
}

} // namespace heddle::native

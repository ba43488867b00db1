// Sharing memory with native buffers, CUDA code and other libraries, without a copy.
//
// Arrays never write to memory that they share: an assignment copies it first. What the other side
// writes there, though, reaches every array that has not yet been computed from it.
#pragma once

#include "../native/buffer.h"
#include "array.h"

struct DLManagedTensor;

#pragma GCC visibility push(default)
namespace heddle::arrays {

/// Views memory that a device can reach, such as that from cudaMalloc. By default the device is the
/// one that has it. `owner` is kept until no work needs the memory; without one, it is for the
/// caller to keep that alive.
Array from_pointer(const std::byte* start, Dtype type, const Shape& shape,
                   std::shared_ptr<const void> owner = {}, std::optional<Device> device = {},
                   Site site = Site::here());

template <class T>
Array from_pointer(const T* start, const Shape& shape, Site site = Site::here()) {
  return from_pointer(reinterpret_cast<const std::byte*>(start), dtype_of<T>(), shape, {}, {},
                      site);
}

template <class T, int N>
Array from_buffer(const native::Buffer<T, N>& buffer, Site site = Site::here()) {
  Shape shape;
  for (int axis = 0; axis < N; ++axis)
    shape.push_back(buffer.extent(axis));
  return from_pointer(reinterpret_cast<const std::byte*>(buffer.data()),
                      dtype_of<std::remove_const_t<T>>(), shape,
                      std::make_shared<native::Buffer<T, N>>(buffer), {}, site);
}

namespace detail {
native::detail::Storage share(const Array& x, Dtype type, int ndim, Site site);
/// Gives `x` elements that no other array has.
void separate(Array& x, Site site);
} // namespace detail

/// The elements on their device, for work in its default stream or any blocking one. They are
/// copied only if they do not lie row after row. `T` and `N` must be the array's.
template <class T, int N = 1>
native::Buffer<const T, N> to_buffer(const Array& x, Site site = Site::here()) {
  native::detail::Storage storage = detail::share(x, dtype_of<T>(), N, site);
  native::Shape<N> shape;
  for (int axis = 0; axis < N; ++axis)
    shape[axis] = x.extent(axis);
  return {std::move(storage), shape};
}

/// The same, but what is written to it changes `x`, and no earlier copy of `x`.
template <class T, int N = 1>
native::Buffer<T, N> to_writable_buffer(Array& x, Site site = Site::here()) {
  detail::separate(x, site);
  const native::Buffer<const T, N> buffer = to_buffer<T, N>(x, site);
  return {native::detail::Storage(std::make_shared<native::Buffer<const T, N>>(buffer),
                                  reinterpret_cast<std::byte*>(const_cast<T*>(buffer.data()))),
          buffer.shape()};
}

/// Takes over the tensor, unless it throws. Work that writes it must have finished.
Array from_dlpack(DLManagedTensor* tensor, Site site = Site::here());
/// Waits for the elements. The caller calls the tensor's deleter, and does not write to it.
DLManagedTensor* to_dlpack(Operand x);

} // namespace heddle::arrays
#pragma GCC visibility pop

// New arrays. Where the type is left out it is float64, or that of the values. Where the device is,
// it is the current one.
#pragma once

#include "array.h"

#include <initializer_list>

#pragma GCC visibility push(default)
namespace heddle::arrays {

using AnyDtype = std::optional<Dtype>;
using AnyDevice = std::optional<Device>;

/// A copy of `count` elements of the host's, row after row.
Array from_bytes(const std::byte* values, Index count, Dtype type, const Shape& shape,
                 AnyDevice device = {}, Site site = Site::here());

/// An array as it is, or a scalar as an array with no axes.
Array asarray(Operand x, AnyDtype type = {}, AnyDevice device = {});

/// A copy of a contiguous container.
template <class Container, class T = std::decay_t<decltype(*std::data(std::declval<Container&>()))>>
Array asarray(const Container& values, const Shape& shape, AnyDevice device = {},
              Site site = Site::here()) {
  return from_bytes(reinterpret_cast<const std::byte*>(std::data(values)), std::size(values),
                    dtype_of<T>(), shape, device, site);
}

template <class Container, class = decltype(std::data(std::declval<Container&>()))>
Array asarray(const Container& values, AnyDtype type = {}, AnyDevice device = {},
              Site site = Site::here()) {
  return asarray(Operand(asarray(values, Shape(std::size(values)), device, site), site), type);
}

template <class T, detail::If<detail::is_element<T>> = true>
Array asarray(std::initializer_list<T> values, AnyDtype type = {}, AnyDevice device = {},
              Site site = Site::here()) {
  return asarray(Operand(asarray(values, Shape(values.size()), device, site), site), type);
}

template <class T>
Array asarray(std::initializer_list<std::initializer_list<T>> rows, AnyDtype type = {},
              AnyDevice device = {}, Site site = Site::here()) {
  const std::size_t width = rows.size() == 0 ? 0 : rows.begin()->size();
  std::vector<std::byte> bytes;
  for (const std::initializer_list<T> row : rows) {
    native::detail::require(row.size() == width, "asarray: the rows differ in length", site);
    bytes.insert(bytes.end(), reinterpret_cast<const std::byte*>(row.begin()),
                 reinterpret_cast<const std::byte*>(row.end()));
  }
  return asarray(Operand(from_bytes(bytes.data(), rows.size() * width, dtype_of<T>(),
                                    {rows.size(), width}, device, site),
                         site),
                 type);
}

// None of the rest takes memory until it is evaluated. `empty` holds zeros.

Array full(const Shape& shape, Scalar value, AnyDtype type = {}, AnyDevice device = {},
           Site site = Site::here());
Array zeros(const Shape& shape, AnyDtype type = {}, AnyDevice device = {},
            Site site = Site::here());
Array ones(const Shape& shape, AnyDtype type = {}, AnyDevice device = {}, Site site = Site::here());
Array empty(const Shape& shape, AnyDtype type = {}, AnyDevice device = {},
            Site site = Site::here());

Array full_like(Operand x, Scalar value, AnyDtype type = {}, AnyDevice device = {});
Array zeros_like(Operand x, AnyDtype type = {}, AnyDevice device = {});
Array ones_like(Operand x, AnyDtype type = {}, AnyDevice device = {});
Array empty_like(Operand x, AnyDtype type = {}, AnyDevice device = {});

Array arange(Scalar stop, AnyDtype type = {}, AnyDevice device = {}, Site site = Site::here());
Array arange(Scalar start, Scalar stop, Scalar step = 1, AnyDtype type = {}, AnyDevice device = {},
             Site site = Site::here());

struct Spacing {
  AnyDtype dtype{};
  AnyDevice device{};
  bool endpoint = true;
};
Array linspace(Scalar start, Scalar stop, Index count, const Spacing& spacing = {},
               Site site = Site::here());

/// Ones on the diagonal that is `k` above the main one.
Array eye(Index rows, std::optional<Index> columns = {}, Index k = 0, AnyDtype type = {},
          AnyDevice device = {}, Site site = Site::here());
Array tril(Operand x, Index k = 0);
Array triu(Operand x, Index k = 0);

enum class Indexing { xy, ij };
std::vector<Array> meshgrid(const std::vector<Array>& coordinates, Indexing indexing = Indexing::xy,
                            Site site = Site::here());

} // namespace heddle::arrays
#pragma GCC visibility pop

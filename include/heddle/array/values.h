// The plain values that describe arrays.
#pragma once

#include "../native/devices.h"
#include "../native/range.h"
#include "dtype.h"

#include <complex>
#include <variant>

namespace heddle::arrays {

using native::Device;
using native::Error;
using native::Index;
using native::Site;

namespace detail {

using native::detail::are_integers;
using native::detail::If;

template <class T> constexpr bool is_std_complex = false;
template <class T>
constexpr bool is_std_complex<std::complex<T>> = std::is_floating_point_v<T> && sizeof(T) >= 4;

/// The nearest `To`, so that a number that is out of range stays so.
template <class To, class From> constexpr To saturated(From number) {
  using Limits = std::numeric_limits<To>;
  if (number > 0 && static_cast<std::uint64_t>(number) > Limits::max())
    return Limits::max();
  if (number <= 0 && static_cast<std::int64_t>(number) < Limits::min())
    return Limits::min();
  return static_cast<To>(number);
}

#ifdef __FLT16_MAX__
template <class T> constexpr bool is_half = std::is_same_v<T, _Float16>;
#else
template <class T> constexpr bool is_half = false;
#endif

template <class T>
constexpr bool is_element = std::is_arithmetic_v<T> || is_std_complex<T> || is_half<T>;

} // namespace detail

template <class T> constexpr Dtype dtype_of() {
  static_assert(detail::is_element<T> && sizeof(T) <= (detail::is_std_complex<T> ? 16 : 8),
                "arrays have no elements of this type");
  if constexpr (std::is_integral_v<T>)
    return std::is_same_v<T, bool> ? bool_ : integer_type(sizeof(T), std::is_signed_v<T>);
  else if constexpr (detail::is_std_complex<T>)
    return sizeof(T) == 8 ? complex64 : complex128;
  else
    return sizeof(T) == 2 ? float16 : sizeof(T) == 4 ? float32 : float64;
}

/// The extent of each axis, such as `{480, 640}`. The last axis varies fastest.
struct Shape : std::vector<Index> {
  Shape() = default;
  template <class... Int, detail::If<detail::are_integers<Int...>> = true>
  Shape(Int... extents) : vector{static_cast<Index>(extents)...} {}
  Shape(std::vector<Index> extents) : vector(std::move(extents)) {}
};

/// One axis or several, which count from the end if they are negative. By default, all of them.
struct Axes {
  Axes() = default;
  template <class... Int, detail::If<detail::are_integers<Int...>> = true>
  Axes(Int... axes) : chosen(std::vector<int>{detail::saturated<int>(axes)...}) {}
  Axes(std::vector<int> axes) : chosen(std::move(axes)) {}

  std::optional<std::vector<int>> chosen;
};

/// A number of C++'s. As in Python only its kind counts, so `floats * 0.5` stays float32.
struct Scalar {
  template <class T, detail::If<detail::is_element<T>> = true> Scalar(T number) {
    if constexpr (std::is_same_v<T, bool>)
      value = number;
    else if constexpr (std::is_integral_v<T>)
      value = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>(number);
    else
      value = std::conditional_t<detail::is_std_complex<T>, std::complex<double>, double>(number);
  }

  std::variant<bool, std::int64_t, std::uint64_t, double, std::complex<double>> value;
};

/// Python's `start:stop:step`. Write `{}` for an end that is left out.
struct Slice {
  std::optional<Index> start{};
  std::optional<Index> stop{};
  Index step = 1;
};

inline Slice slice(std::optional<Index> start, std::optional<Index> stop, Index step = 1) {
  return {start, stop, step};
}

/// Python's `:`, `None` and `...` in a subscript.
inline constexpr Slice whole;
inline constexpr struct NewAxis {
} newaxis;
inline constexpr struct Ellipsis {
} ellipsis;

} // namespace heddle::arrays

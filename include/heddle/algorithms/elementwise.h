// Algorithms that set each element on its own, for any number of axes.
#pragma once

#include "../native/random.h"
#include "common.h"

namespace heddle::native {
namespace detail {

/// Where an element comes, counting row after row.
template <int N, class... Indices> Index position_in(Shape<N> shape, Indices... indices) {
  Index position = 0;
  int axis = 0;
  ((position = position * shape[axis++] + indices), ...);
  return position;
}

} // namespace detail

template <class Output>
void fill(const Output& output, const detail::ValueOf<Output>& value, const Options& options = {}) {
  const auto to = detail::view_of(output);
  forall(
      to.indices(), [to, value](auto... indices) { to(indices...) = value; },
      detail::settle(options, to.data()));
}

/// The output may be the input.
template <class Input, class Output, class Function>
void transform(const Input& input, const Output& output, Function function,
               const Options& options = {}) {
  const auto from = detail::view_of(input);
  const auto to = detail::view_of(output);
  detail::require_same_shape(from.shape(), to.shape(), options.site);
  forall(
      to.indices(),
      [function, from, to](auto... indices) {
        to(indices...) = detail::call(function, from(indices...));
      },
      detail::settle(options, from.data()));
}

template <class Left, class Right, class Output, class Function,
          detail::If<detail::has_shape<Output>> = true>
void transform(const Left& left_input, const Right& right_input, const Output& output,
               Function function, const Options& options = {}) {
  const auto left = detail::view_of(left_input);
  const auto right = detail::view_of(right_input);
  const auto to = detail::view_of(output);
  detail::require_same_shape(left.shape(), to.shape(), options.site);
  detail::require_same_shape(right.shape(), to.shape(), options.site);
  forall(
      to.indices(),
      [function, left, right, to](auto... indices) {
        to(indices...) = detail::call(function, left(indices...), right(indices...));
      },
      detail::settle(options, left.data()));
}

/// Sets each element to what `function` gives for its position, counting row after row.
template <class Output, class Function>
void tabulate(const Output& output, Function function, const Options& options = {}) {
  const auto to = detail::view_of(output);
  forall(
      to.indices(),
      [function, to](auto... indices) {
        to(indices...) = detail::call(function, detail::position_in(to.shape(), indices...));
      },
      detail::settle(options, to.data()));
}

/// Element k becomes Random(seed, k).uniform().
template <class Output>
void fill_uniform(const Output& output, std::uint64_t seed, const Options& options = {}) {
  tabulate(
      output,
      [seed](Index position) { return Random(seed, position).uniform<detail::ValueOf<Output>>(); },
      options);
}

/// Element k becomes Random(seed, k).normal().
template <class Output>
void fill_normal(const Output& output, std::uint64_t seed, const Options& options = {}) {
  tabulate(
      output,
      [seed](Index position) { return Random(seed, position).normal<detail::ValueOf<Output>>(); },
      options);
}

} // namespace heddle::native

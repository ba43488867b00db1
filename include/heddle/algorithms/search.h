// Binary search for many values at once.
#pragma once

#include "elementwise.h"

namespace heddle::native {
namespace detail {

/// How many of the positions 0 to count - 1 pass a test that only the first few pass. Every
/// caller takes the same number of steps, so lanes stay together.
template <class Test> Index count_passing(Index count, Test passes) {
  Index passed = 0;
  for (; count > 1; count -= count / 2)
    passed += passes(passed + count / 2 - 1) ? count / 2 : 0;
  return passed + (count == 1 && passes(passed));
}

} // namespace detail

/// For each needle, gives how many elements of `sorted` are less.
template <class Sorted, class Needles, class Output, class Less = std::less<>>
void lower_bound(const Sorted& sorted, const Needles& needles, const Output& positions,
                 Less less = {}, const Options& options = {}) {
  transform(
      needles, positions,
      [less, table = detail::sequence_of(sorted)](const detail::ValueOf<Needles>& needle) {
        return detail::count_passing(
            table.size(), [&](Index index) { return detail::call(less, table[index], needle); });
      },
      options);
}

/// For each needle, gives how many elements of `sorted` are not greater.
template <class Sorted, class Needles, class Output, class Less = std::less<>>
void upper_bound(const Sorted& sorted, const Needles& needles, const Output& positions,
                 Less less = {}, const Options& options = {}) {
  lower_bound(
      sorted, needles, positions,
      [less](const auto& element, const auto& needle) {
        return !detail::call(less, needle, element);
      },
      options);
}

} // namespace heddle::native

// Algorithms that pick elements, and keep their order. Each waits, and gives how many it picked.
// A test is asked twice about each element, and the output lies apart from the input.
#pragma once

#include "scan.h"

namespace heddle::native {
namespace detail {

/// How many elements are picked before each run, and after the last, in all.
template <class Picks> Buffer<Index> count_picks(Runs runs, Picks picks, const Options& options) {
  Buffer<Index> counts = scratch<Index>(runs.count() + 1, options);
  for_each_warp(
      counts.size(),
      [picks, runs, to = counts.view()](Index run, Warp warp) {
        const int size = run + 1 < to.size() ? runs.size(run) : 0;
        int count = 0;
        for (int offset = 0; offset < size; offset += warp.size())
          if (offset + warp.lane() < size)
            count += picks(runs.first(run) + offset + warp.lane());
        count = warp.reduce(count, std::plus<>());
        if (warp.lane() == 0)
          to[run] = count;
      },
      options);
  exclusive_scan(counts, counts, 0, std::plus<>(), options);
  return counts;
}

/// With `keeps_rest`, the other elements follow those that are picked.
template <bool keeps_rest, class From, class To, class Picks>
Index gather_picks(From from, To to, Picks picks, const Options& given) {
  const Options options = settle(given, from.data());
  require_apart(from, to, options.site);
  const Runs runs{from.size(), prefers_long_runs(options) ? 16384 : 32};
  const Buffer<Index> counts = count_picks(runs, picks, options);
  const Index picked = Fetched<Index>(View(counts.data() + runs.count(), 1), options)[0];
  if (const Index needed = keeps_rest ? from.size() : picked; needed > to.size())
    refuse("the output needs " + std::to_string(needed) + " elements, but has " +
               std::to_string(to.size()),
           options.site);

  // Neither loop has a branch that depends on the data.
  forall(
      runs.count(),
      [picks, from, to, runs, picked, before = counts.view()](Index run) {
        const Index end = runs.first(run) + runs.size(run);
        const Index end_of_picks = before[run + 1];
        Index next = before[run];
        for (Index index = runs.first(run); index < end && (keeps_rest || next < end_of_picks);
             ++index) {
          const bool is_picked = picks(index);
          to[!keeps_rest || is_picked ? next : picked + index - next] = from[index];
          next += is_picked;
        }
      },
      one_by_one(options));
  return picked;
}

template <class From, class Test> auto passing(From from, Test test) {
  return [test, from](Index index) { return static_cast<bool>(call(test, from[index])); };
}

} // namespace detail

/// Copies the elements that pass `test` to the start of the output.
template <class Input, class Output, class Test>
Index select(const Input& input, const Output& output, Test test, const Options& options = {}) {
  const auto from = detail::sequence_of(input);
  return detail::gather_picks<false>(from, detail::sequence_of(output), detail::passing(from, test),
                                     options);
}

/// Copies the elements that pass `test`, and after them the others.
template <class Input, class Output, class Test>
Index partition(const Input& input, const Output& output, Test test, const Options& options = {}) {
  const auto from = detail::sequence_of(input);
  return detail::gather_picks<true>(from, detail::sequence_of(output), detail::passing(from, test),
                                    options);
}

/// Copies the first of each stretch of equal elements.
template <class Input, class Output, class Equal = std::equal_to<>>
Index unique(const Input& input, const Output& output, Equal equal = {},
             const Options& options = {}) {
  const auto from = detail::sequence_of(input);
  const auto is_first = [equal, from](Index index) {
    return index == 0 || !detail::call(equal, from[index - 1], from[index]);
  };
  return detail::gather_picks<false>(from, detail::sequence_of(output), is_first, options);
}

} // namespace heddle::native

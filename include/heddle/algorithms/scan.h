// Running combinations. The operation need only be associative, the output may be the input, and
// sums of floats are the same on every device.
#pragma once

#include "common.h"

namespace heddle::native {
namespace detail {

/// An inclusive scan has no value before the first.
struct NoValue {};

template <class T, class From, class To, class Initial, class Combine>
void scan(From from, To to, Initial initial, Combine combine, const Options& options);

/// Gives the running combination at the end of each run but the last.
template <class T, class From, class Combine>
Buffer<T> scan_run_totals(From from, Runs runs, Combine combine, const Options& options) {
  Buffer<T> totals = scratch<T>(runs.count() - 1, options);
  for_each_warp(
      totals.size(),
      [combine, from, runs, to = totals.view()](Index run, Warp warp) {
        // Sums may be taken in any order, so their lanes need to meet only once.
        constexpr bool commutes =
            std::is_arithmetic_v<T> &&
            (std::is_same_v<Combine, std::plus<>> || std::is_same_v<Combine, std::plus<T>>);
        const auto part_at = [&](int offset) {
          const T value(from[runs.first(run) + offset + warp.lane()]);
          return commutes ? value : warp.reduce(value, combine);
        };
        T total = part_at(0);
        for (int offset = warp.size(); offset < runs.length; offset += warp.size())
          total = call(combine, total, part_at(offset));
        if (commutes)
          total = warp.reduce(total, combine);
        if (warp.lane() == 0)
          to[run] = total;
      },
      options);
  scan<T>(totals.view(), totals.view(), NoValue(), combine, options);
  return totals;
}

template <class T, class From, class To, class Initial, class Combine>
void scan(From from, To to, Initial initial, Combine combine, const Options& options) {
  constexpr bool is_exclusive = !std::is_same_v<Initial, NoValue>;
  require_same_shape(from.shape(), to.shape(), options.site);
  if (from.empty())
    return;
  const Runs runs{from.size(), 4096};
  const Buffer<T> totals = scan_run_totals<T>(from, runs, combine, options);

  for_each_warp(
      runs.count(),
      [combine, from, to, initial, runs, before = totals.view()](Index run, Warp warp) {
        const Index first = runs.first(run);
        const int size = runs.size(run);
        const int lane = warp.lane();
        T carry = run > 0 ? before[run - 1] : T(from[0]);
        if constexpr (is_exclusive)
          carry = run > 0 ? T(call(combine, initial, carry)) : initial;
        warp.barrier(); // In place, the first element is about to change.

        const auto advance = [&](int offset, int count, bool has_carry) {
          T value = warp.inclusive_scan(lane < count ? T(from[first + offset + lane]) : carry,
                                        combine, count);
          if (lane < count && has_carry)
            value = call(combine, carry, value);
          T result = value;
          if constexpr (is_exclusive) {
            const T earlier = warp.shuffle_up(value, 1);
            result = lane == 0 ? carry : earlier;
          }
          if (lane < count)
            to[first + offset + lane] = result;
          carry = warp.shuffle(value, warp.size() - 1);
        };
        int offset = 0;
        if (is_exclusive || run > 0) // Most of the work needs no masks.
          for (; offset + warp.size() <= size; offset += warp.size())
            advance(offset, warp.size(), true);
        for (; offset < size; offset += warp.size())
          advance(offset, size - offset, is_exclusive || first + offset > 0);
      },
      options);
}

} // namespace detail

/// Output k becomes the combination of the inputs 0 to k, as values of the output's type.
template <class Input, class Output, class Combine = std::plus<>>
void inclusive_scan(const Input& input, const Output& output, Combine combine = {},
                    const Options& options = {}) {
  const auto from = detail::sequence_of(input);
  detail::scan<detail::ValueOf<Output>>(from, detail::sequence_of(output), detail::NoValue(),
                                        combine, detail::settle(options, from.data()));
}

/// Output k becomes the combination of `initial` and the inputs before k.
template <class Input, class Output, class Combine = std::plus<>>
void exclusive_scan(const Input& input, const Output& output,
                    const detail::ValueOf<Output>& initial, Combine combine = {},
                    const Options& options = {}) {
  const auto from = detail::sequence_of(input);
  detail::scan<detail::ValueOf<Output>>(from, detail::sequence_of(output), initial, combine,
                                        detail::settle(options, from.data()));
}

} // namespace heddle::native

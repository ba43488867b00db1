// A stable sort of numbers by one byte after another, for devices that prefer long runs.
#pragma once

#include "records.h"
#include "scan.h"

namespace heddle::native::detail {

template <class Key>
constexpr bool has_digits =
    sizeof(Key) <= 8 && std::is_arithmetic_v<Key> && !std::is_same_v<Key, bool>;

/// An unsigned number in the same order as the key.
template <class Key> auto ordered_bits(Key key) {
  if constexpr (std::is_integral_v<Key>) {
    return static_cast<std::make_unsigned_t<Key>>(key ^ std::numeric_limits<Key>::min());
  } else {
    using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
    constexpr Bits sign = Bits{1} << (8 * sizeof(Key) - 1);
    const Bits bits = __builtin_bit_cast(Bits, key);
    return bits & sign ? -bits : bits | sign; // The two zeros become equal.
  }
}

/// Calls `body(index, count)` over a run, with a `count` that is a constant.
///
/// A processor that does not guess whether a load depends on earlier stores waits for all their
/// addresses. It then pays to work out several addresses before storing to any.
template <class Body> void in_batches(Runs runs, Index run, Body body) {
  constexpr int batch = 8;
  Index index = runs.first(run);
  const Index end = index + runs.size(run);
  for (; index + batch <= end; index += batch)
    body(index, std::integral_constant<int, batch>());
  for (; index < end; ++index)
    body(index, std::integral_constant<int, 1>());
}

/// `make(0)`, `make(1)` and so on, in that order.
template <int count, class Make> auto batch_of(Make make) {
  std::array<decltype(make(0)), count> made;
#pragma unroll
  for (int index = 0; index < count; ++index)
    made[index] = make(index);
  return made;
}

/// No processor's own prefetcher follows 256 streams at once, so each store asks for the next line.
template <class T> void store_in_stream(T* place, const T& value) {
  *place = value;
  __builtin_prefetch(reinterpret_cast<const char*>(place) + 64, /*for_writing=*/1);
}

template <bool is_descending, class Key, class Value>
void radix_sort(Records<Key, Value> records, const Options& options) {
  constexpr int digits = 256;
  const Index size = records.keys.size();
  const Runs runs{size, static_cast<int>(std::clamp<Index>(
                            size / (8 * options.stream->device().processors()), 1 << 16, 1 << 20))};
  Shuttle shuttle(records, options);
  const Buffer<Index> table = scratch<Index>(digits * runs.count(), options);
  const View<Index, 2> places(table.data(), {digits, runs.count()});

  for (int shift = 0; shift < 8 * int{sizeof(Key)}; shift += 8, shuttle.turn()) {
    const auto digit_of = [shift](Key key) {
      return (ordered_bits(key) >> shift & (digits - 1)) ^ (is_descending ? digits - 1 : 0);
    };

    forall(
        runs.count(),
        [digit_of, runs, places, keys = shuttle.from().keys](Index run) {
          int counts[digits]{};
          in_batches(runs, run, [&](Index first, auto count) {
            const auto found = batch_of<count>([&](int at) { return digit_of(keys[first + at]); });
#pragma unroll
            for (int at = 0; at < count; ++at)
              ++counts[found[at]];
          });
          for (int digit = 0; digit < digits; ++digit)
            places(digit, run) = counts[digit];
        },
        one_by_one(options));

    exclusive_scan(table, table, 0, std::plus<>(), options);

    forall(
        runs.count(),
        [digit_of, runs, places, from = shuttle.from(), to = shuttle.to()](Index run) {
          Index next[digits];
          for (int digit = 0; digit < digits; ++digit)
            next[digit] = places(digit, run);
          in_batches(runs, run, [&](Index first, auto count) {
            const auto keys = batch_of<count>([&](int at) { return from.keys[first + at]; });
            const auto targets =
                batch_of<count>([&](int at) { return next[digit_of(keys[at])]++; });
#pragma unroll
            for (int at = 0; at < count; ++at) {
              store_in_stream(to.keys.data() + targets[at], keys[at]);
              if constexpr (!std::is_void_v<Value>)
                store_in_stream(to.values.data() + targets[at], from.values[first + at]);
            }
          });
        },
        one_by_one(options));
  }
  shuttle.finish(options);
}

} // namespace heddle::native::detail

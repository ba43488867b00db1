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
          for (Index index = runs.first(run), end = index + runs.size(run); index < end; ++index)
            ++counts[digit_of(keys[index])];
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
          for (Index index = runs.first(run), end = index + runs.size(run); index < end; ++index)
            to.take(next[digit_of(from.keys[index])]++, from, index);
        },
        one_by_one(options));
  }
  shuttle.finish(options);
}

} // namespace heddle::native::detail

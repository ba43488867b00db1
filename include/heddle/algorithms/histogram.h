#pragma once

#include "../native/atomic.h"
#include "elementwise.h"

namespace heddle::native {

/// Sets count k to the number of elements for which `bin_of` gives k. Others are left out. Counts
/// are integers of 32 or 64 bits.
template <class Input, class Counts, class BinOf>
void histogram(const Input& input, const Counts& counts, BinOf bin_of, const Options& given = {}) {
  using Count = detail::ValueOf<Counts>;
  static_assert(std::is_integral_v<Count> && sizeof(Count) >= 4,
                "counts are integers of 32 or 64 bits");
  const auto from = detail::sequence_of(input);
  const auto to = detail::sequence_of(counts);
  const Options options = detail::settle(given, to.data());
  if (static_cast<std::uint64_t>(from.size()) > std::uint64_t{std::numeric_limits<Count>::max()})
    detail::refuse("so many elements need counts of 64 bits", options.site);
  fill(to, 0, options);
  const auto count_into = [bin_of, from](auto bins, Index index) {
    if (const std::uint64_t bin = detail::call(bin_of, from[index]);
        __builtin_expect(bin < static_cast<std::uint64_t>(bins.size()), true))
      atomic_add(bins[bin], 1);
  };

  if (constexpr Index most_shared_bins = 8192; to.size() > most_shared_bins) {
    forall(from.size(), [count_into, to](Index index) { count_into(to, index); }, options);
    return;
  }
  // Each group counts a run in its own memory first.
  const bool is_lone = detail::prefers_long_runs(options);
  const detail::Runs runs{from.size(), is_lone ? 1 << 17 : 1 << 15};
  forall(
      groups(runs.count(), is_lone ? 1 : 256).with_shared<unsigned>(to.size()),
      [count_into, to, runs](const Group<>& group, View<unsigned> own) {
        for (int bin = group.thread(); bin < own.size(); bin += group.size())
          own[bin] = 0;
        group.barrier();
        for (int offset = group.thread(), size = runs.size(group.index()); offset < size;
             offset += group.size())
          count_into(own, runs.first(group.index()) + offset);
        group.barrier();
        for (int bin = group.thread(); bin < own.size(); bin += group.size())
          if (own[bin] != 0)
            atomic_add(to[bin], own[bin]);
      },
      options);
}

/// With bins of one width, from `lower` to just below `upper`.
template <class Input, class Counts, class Bound, detail::If<std::is_arithmetic_v<Bound>> = true>
void histogram(const Input& input, const Counts& counts, Bound lower, Bound upper,
               const Options& options = {}) {
  using Value = detail::ValueOf<Input>;
  detail::require(lower < upper, "a histogram's lower bound is below its upper one", options.site);
  if constexpr (std::is_integral_v<Value> && std::is_integral_v<Bound>) {
    using Wide = std::conditional_t<sizeof(Value) <= 4 && sizeof(Bound) <= 4, Index, __int128>;
    histogram(
        input, counts,
        [lower = Wide(lower), width = Wide(upper) - lower, bins = counts.size()](Wide value) {
          return value < lower || value - lower >= width
                     ? -1
                     : static_cast<Index>((value - lower) * bins / width);
        },
        options);
  } else {
    using Real = std::common_type_t<Value, Bound, float>;
    histogram(
        input, counts,
        [lower = Real(lower), upper = Real(upper), bins = counts.size()](Real value) {
          return value >= lower && value < upper
                     ? std::min(static_cast<Index>((value - lower) * bins / (upper - lower)),
                                bins - 1)
                     : -1;
        },
        options);
  }
}

} // namespace heddle::native

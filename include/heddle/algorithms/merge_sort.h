// A stable sort for any order. Each thread makes a fixed share of a merge's output, and finds where
// that starts by binary search (Odeh and others, "Merge path", 2012).
#pragma once

#include "records.h"
#include "search.h"

namespace heddle::native::detail {

/// Calls `body` with the first record of a row, and the number of a run within it.
template <class Body> void for_each_run(Index size, Runs row, Body body, const Options& options) {
  forall(
      size / row.elements * row.count(),
      [body, length = row.elements, runs = row.count(), has_rows = size > row.elements](Index run) {
        const Index rows_before = has_rows ? run / runs : 0;
        body(rows_before * length, run - rows_before * runs);
      },
      options);
}

template <class Side, class Less>
void sort_short_runs(Side all, Runs runs, Less less, const Options& options) {
  for_each_run(
      all.keys.size(), runs,
      [less, all, runs](Index row_start, Index run) {
        const Side records = all.part(row_start, runs.elements);
        const Index first = runs.first(run);
        for (Index next = first + 1; next < first + runs.size(run); ++next)
          for (Index place = next;
               place > first && call(less, records.keys[place], records.keys[place - 1]); --place)
            records.swap(place, place - 1);
      },
      options);
}

/// Merges each pair of sorted stretches of `width` records, within rows of `length`.
template <class Side, class Less>
void merge_pairs(Side source, Side target, Index length, Index width, Less less,
                 const Options& options) {
  const Runs shares{
      length, static_cast<int>(std::min<Index>(2 * width, prefers_long_runs(options) ? 4096 : 16))};
  for_each_run(
      source.keys.size(), shares,
      [less, source, target, width, shares](Index row_start, Index share) {
        const Side from = source.part(row_start, shares.elements);
        const Side to = target.part(row_start, shares.elements);
        const Index first = shares.first(share);
        const Index start = first & -(2 * width);
        const Index middle = std::min(start + width, shares.elements);
        const Index end = std::min(middle + width, shares.elements);
        const auto overtakes = [&](Index right, Index left) {
          return call(less, from.keys[right], from.keys[left]);
        };

        const Index lowest = std::max(start, first - (end - middle));
        Index left = lowest + count_passing(std::min(first, middle) - lowest, [&](Index step) {
                       return !overtakes(middle + (first - lowest - step) - 1, lowest + step);
                     });
        Index right = middle + (first - left);
        for (Index place = first; place < first + shares.size(share); ++place) {
          const bool takes_right = left == middle || (right < end && overtakes(right, left));
          to.take(place, from, takes_right ? right : left);
          right += takes_right;
          left += !takes_right;
        }
      },
      one_by_one(options));
}

/// Sorts each row of `length` records by itself.
template <class Key, class Value, class Less>
void merge_sort(Records<Key, Value> records, Index length, Less less, const Options& options) {
  if (length < 2)
    return;
  const Runs runs{length, 8};
  sort_short_runs(records, runs, less, options);
  Shuttle shuttle(records, options);
  for (Index width = runs.length; width < runs.elements; width *= 2, shuttle.turn())
    merge_pairs(shuttle.from(), shuttle.to(), length, width, less, options);
  shuttle.finish(options);
}

} // namespace heddle::native::detail

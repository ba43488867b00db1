// Reductions. The operation must be associative and commutative, and needs no identity. The order
// in which values meet depends only on the shape, so a sum of floats is the same on every device.
#pragma once

#include "common.h"

namespace heddle::native {
namespace detail {

/// Cuts rows into tiles. In a tile, each lane takes every 32nd column of every row.
struct Tiles {
  static constexpr int lane_step = Warp::max_size;

  /// A lane gets about `depth` values.
  Tiles(Index rows, Index columns, Index depth)
      : rows(rows), columns(columns), lanes(std::min<Index>(columns, lane_step)),
        width(std::min(columns, depth * lane_step)),
        height(std::max<Index>(1, depth / divide_up(width, lane_step))), across(columns / width),
        count(across * divide_up(rows, height)) {}

  Index rows;
  Index columns;
  int lanes;
  int width; ///< The last tile of a row also takes what is left, so every lane has a value.
  Index height;
  Index across;
  Index count;
};

/// The body's value at `offset` beyond a column. Rows count through all the outer axes.
template <int N, Layout layout, class Body>
decltype(auto) value_at(const EachIndex<N, layout, Body>& loop, Index row, Index column,
                        int offset) {
  constexpr std::make_integer_sequence<int, N> axes;
  if constexpr (N == 1)
    return loop.at({column}, {offset}, axes);
  else if constexpr (N == 2)
    return loop.at({row, column}, {0, offset}, axes);
  else
    return loop.at({row / loop.range.axes[1].count, row % loop.range.axes[1].count, column},
                   {0, 0, offset}, axes);
}

template <class AnyView> struct ElementOf {
  AnyView view;
  template <class... Indices> auto operator()(Indices... indices) const { return view(indices...); }
};

/// Gives the total of each tile.
template <class T, int N, Layout layout, class Body, class Combine>
Buffer<T> reduce_tiles(EachIndex<N, layout, Body> loop, Combine combine, Index depth,
                       const Options& options) {
  const Shape<3> shape = loop.range.shape().padded();
  const Tiles tiles(shape[0] * shape[1], shape[2], depth);
  Buffer<T> totals = scratch<T>(tiles.count, options);
  for_each_warp(
      tiles.count,
      [loop, combine, tiles, to = totals.view()](Index tile, Warp warp) {
        const int lane = warp.lane();
        if (lane >= tiles.lanes)
          return;
        const Index top = N == 1 ? 0 : tile / tiles.across * tiles.height;
        const Index bottom = N == 1 ? 1 : std::min(top + tiles.height, tiles.rows);
        const Index place = N == 1 ? tile : tile % tiles.across;
        const Index left = place * tiles.width;
        const int width =
            place + 1 < tiles.across ? tiles.width : static_cast<int>(tiles.columns - left);

        T total(value_at(loop, top, left, lane));
        for (Index row = top; row < bottom; ++row) {
          const auto add = [&](int column) {
            total = call(combine, total, T(value_at(loop, row, left + column, lane)));
          };
          int column = row == top ? Tiles::lane_step : 0;
          for (; column + Tiles::lane_step <= width; column += Tiles::lane_step)
            add(column);
          if (lane < width - column)
            add(column);
        }
        // A whole warp's shuffles are constants, and much faster.
        total = tiles.lanes == warp.size() ? warp.reduce(total, combine)
                                           : Warp(lane, tiles.lanes).reduce(total, combine);
        if (lane == 0)
          to[tile] = total;
      },
      options);
  return totals;
}

template <class T, class Combine>
T reduce_totals(const Buffer<T>& totals, Combine combine, const Options& options) {
  constexpr Index most_for_host = 2048;
  if (totals.size() > most_for_host) {
    const EachIndex<1, Layout::Dense, ElementOf<View<T>>> loop{totals.indices(), {totals.view()}};
    return reduce_totals(reduce_tiles<T>(loop, combine, /*depth=*/8, options), combine, options);
  }
  Fetched<T> values(totals.view(), options);
  for (Index distance = 1; distance < totals.size(); distance *= 2)
    for (Index index = 0; index + distance < totals.size(); index += 2 * distance)
      values[index] = combine(values[index], values[index + distance]);
  return values[0];
}

} // namespace detail

/// A loop whose body gives a value for each index. Waits, and gives the combination of `initial`
/// and all those values.
template <int N, Layout layout, class T, class Combine, class Body>
T reduce(Range<N, layout> indices, T initial, Combine combine, Body body,
         const Options& options = {}) {
  const detail::EachIndex<N, layout, Body> loop{indices, body};
  if (indices.empty())
    return initial;
  loop.require_valid(options.site);
  const Options settled = detail::settle(options, nullptr);
  // Deep lanes leave few totals, but a small loop must still fill the device.
  const Index size = indices.shape().size();
  const Index depth = std::clamp<Index>(size >> 15, 1, 1024);
  return combine(initial,
                 detail::reduce_totals(detail::reduce_tiles<T>(loop, combine, depth, settled),
                                       combine, settled));
}

template <int N, class T, class Combine, class Body>
T reduce(Shape<N> shape, T initial, Combine combine, Body body, const Options& options = {}) {
  return reduce(range(shape), initial, combine, body, options);
}

template <class T, class Combine, class Body>
T reduce(Index count, T initial, Combine combine, Body body, const Options& options = {}) {
  return reduce(range(count), initial, combine, body, options);
}

/// Waits, and gives the combination of `initial` and every element, as values of its type.
template <class Input, class T, class Combine = std::plus<>,
          detail::If<detail::has_shape<Input>> = true>
T reduce(const Input& input, T initial, Combine combine = {}, const Options& options = {}) {
  const auto from = detail::view_of(input);
  return reduce(from.indices(), initial, combine,
                detail::ElementOf<std::decay_t<decltype(from)>>{from},
                detail::settle(options, from.data()));
}

/// Output k becomes the combination of `initial` and the input from offsets[k] to just before
/// offsets[k + 1]. It suits many segments, since a warp takes each alone.
template <class Input, class Offsets, class Output, class Combine = std::plus<>>
void segmented_reduce(const Input& input, const Offsets& offsets, const Output& output,
                      const detail::ValueOf<Output>& initial, Combine combine = {},
                      const Options& options = {}) {
  using T = detail::ValueOf<Output>;
  const auto from = detail::sequence_of(input);
  const auto bounds = detail::sequence_of(offsets);
  const auto to = detail::sequence_of(output);
  detail::require(bounds.size() == to.size() + 1, "segments need one more offset than outputs",
                  options.site);
  const Options settled = detail::settle(options, bounds.data());
  const auto segment_at = [from, bounds](Index segment) {
    const Index first = bounds[segment];
    const Index end = bounds[segment + 1];
    detail::require(0 <= first && first <= end && end <= from.size(),
                    "the offsets of segments rise, and stay within the input", Site::here());
    return Axis{first, end - first};
  };

  if (from.size() < to.size() * Warp::max_size) {
    forall(
        to.size(),
        [combine, segment_at, from, to, initial](Index segment) {
          const Axis span = segment_at(segment);
          T total = initial;
          for (Index position = 0; position < span.count; ++position)
            total = detail::call(combine, total, T(from[span[position]]));
          to[segment] = total;
        },
        settled);
    return;
  }
  detail::for_each_warp(
      to.size(),
      [combine, segment_at, from, to, initial](Index segment, Warp warp) {
        const Axis span = segment_at(segment);
        const int lane = warp.lane();
        T total = lane < span.count ? T(from[span[lane]]) : initial;
        for (Index position = warp.size(); position < span.count; position += warp.size())
          if (position + lane < span.count)
            total = detail::call(combine, total, T(from[span[position + lane]]));
        total = warp.reduce(total, combine,
                            static_cast<int>(std::clamp<Index>(span.count, 1, warp.size())));
        if (lane == 0)
          to[segment] = span.count == 0 ? initial : T(detail::call(combine, initial, total));
      },
      settled);
}

} // namespace heddle::native

// Rearranging elements. Only `concat`, `stack` and `roll` copy them at once.
#pragma once

#include "array.h"

#pragma GCC visibility push(default)
namespace heddle::arrays {

/// One extent may be -1, for whatever is left.
Array reshape(Operand x, const Shape& shape);
Array expand_dims(Operand x, const Axes& axes);
/// By default, removes every axis of extent 1.
Array squeeze(Operand x, const Axes& axes = {});
Array permute_dims(Operand x, const Axes& order);
Array moveaxis(Operand x, const Axes& source, const Axes& destination);
Array matrix_transpose(Operand x);
Array flip(Operand x, const Axes& axes = {});

Shape broadcast_shapes(const std::vector<Shape>& shapes, Site site = Site::here());
Array broadcast_to(Operand x, const Shape& shape);
std::vector<Array> broadcast_arrays(const std::vector<Array>& arrays, Site site = Site::here());

// Where an optional axis is `std::nullopt`, the elements are taken as one row.

Array concat(const std::vector<Array>& arrays, std::optional<int> axis = 0,
             Site site = Site::here());
Array stack(const std::vector<Array>& arrays, int axis = 0, Site site = Site::here());
std::vector<Array> unstack(Operand x, int axis = 0);

/// `repeats` is one count, or an array with a count for each index of the axis.
Array repeat(Operand x, Operand repeats, std::optional<int> axis = {});
Array tile(Operand x, const Shape& repetitions);
/// There is one shift, or one for each axis. With no axes, the elements move as one row.
Array roll(Operand x, const Shape& shifts, const Axes& axes = {});

Array take(Operand x, Operand indices, std::optional<int> axis = {});
Array take_along_axis(Operand x, Operand indices, int axis = -1);

} // namespace heddle::arrays
#pragma GCC visibility pop

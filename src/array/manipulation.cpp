#include "array/operands.h"
#include "array/scatter.h"

namespace heddle::arrays {
namespace {

Array permuted(Array x, const PerAxis<int>& order) {
  Extents shape;
  Links links;
  for (const int axis : order) {
    links.push_back({axis, rank_of(shape), 1});
    shape.push_back(shape_of(x)[axis]);
  }
  return view(std::move(x), std::move(shape), std::move(links));
}

PerAxis<int> chosen_axes(const Axes& axes, int rank) {
  if (!axes.chosen)
    refuse("it needs to be told which axes");
  return resolve(axes, rank);
}

/// Repeats each axis `before` times as a whole, and each of its indices `after` times.
Array repeated(Array x, const Extents& before, const Extents& after) {
  Extents spread;
  Extents shape;
  Links links;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    const Extents parts{before[axis], shape_of(x)[axis], after[axis]};
    links.push_back({axis, rank_of(spread) + 1, 1});
    spread.insert(spread.end(), parts.begin(), parts.end());
    shape.push_back(size_of(parts));
  }
  return reshaped(view(std::move(x), std::move(spread), std::move(links)), std::move(shape));
}

Array rolled(const Array& x, Index shift, int axis) {
  const Index extent = shape_of(x)[axis];
  const Index moved = extent == 0 ? 0 : (shift % extent + extent) % extent;
  if (moved == 0)
    return x;
  return concat(
      {stretch_of(x, axis, extent - moved, moved), stretch_of(x, axis, 0, extent - moved)}, axis);
}

} // namespace

Array Array::T() const {
  PerAxis<int> order = resolve(Axes(), ndim());
  std::ranges::reverse(order);
  return permuted(*this, order);
}

Array reshape(Operand x, const Shape& shape) {
  const Call call("reshape", x.site);
  Array source = array_of(x);
  Extents wanted = extents_of(shape);
  const auto open = std::ranges::find(wanted, -1);
  if (open != wanted.end()) {
    *open = 1;
    *open = size_of(wanted) == 0 ? -1 : source.size() / size_of(wanted);
  }
  if (std::ranges::count(wanted, -1) > 0 || size_of(wanted) != source.size())
    refuse("the shape {} cannot become {}", text_of(shape_of(source)), to_string(shape));
  return reshaped(std::move(source), std::move(wanted));
}

Array expand_dims(Operand x, const Axes& axes) {
  const Call call("expand_dims", x.site);
  Array source = array_of(x);
  Extents shape = shape_of(source);
  PerAxis<int> added =
      chosen_axes(axes, rank_of(shape) + static_cast<int>(axes.chosen ? axes.chosen->size() : 0));
  std::ranges::sort(added);
  for (const int axis : added)
    shape.insert(shape.begin() + axis, 1);
  return reshaped(std::move(source), std::move(shape));
}

Array squeeze(Operand x, const Axes& axes) {
  const Call call("squeeze", x.site);
  Array source = array_of(x);
  const Extents& own = shape_of(source);
  const PerAxis<int> chosen = resolve(axes, source.ndim());
  Extents shape;
  for (int axis = 0; axis < source.ndim(); ++axis) {
    const bool is_chosen = std::ranges::count(chosen, axis) > 0;
    if (is_chosen && axes.chosen && own[axis] != 1)
      refuse("axis {} of the shape {} has more to it than one index", axis, text_of(own));
    if (!is_chosen || own[axis] != 1)
      shape.push_back(own[axis]);
  }
  return reshaped(std::move(source), std::move(shape));
}

Array permute_dims(Operand x, const Axes& order) {
  const Call call("permute_dims", x.site);
  Array source = array_of(x);
  const PerAxis<int> axes = resolve(order, source.ndim());
  if (std::cmp_not_equal(axes.size(), source.ndim()))
    refuse("({}) is not an order for the axes of {}", fmt::join(axes, ", "),
           text_of(shape_of(source)));
  return permuted(std::move(source), axes);
}

Array moveaxis(Operand x, const Axes& source, const Axes& destination) {
  const Call call("moveaxis", x.site);
  Array array = array_of(x);
  const PerAxis<int> from = chosen_axes(source, array.ndim());
  const PerAxis<int> to = chosen_axes(destination, array.ndim());
  if (from.size() != to.size())
    refuse("{} axes cannot go to {} places", from.size(), to.size());
  PerAxis<int> order(array.ndim(), -1);
  for (std::size_t which = 0; which < from.size(); ++which)
    order[to[which]] = from[which];
  for (int axis = 0; axis < array.ndim(); ++axis)
    if (std::ranges::count(from, axis) == 0)
      *std::ranges::find(order, -1) = axis;
  return permuted(std::move(array), order);
}

Array matrix_transpose(Operand x) {
  const Call call("matrix_transpose", x.site);
  Array matrices = array_of(x);
  if (matrices.ndim() < 2)
    refuse("it needs matrices, not the shape {}", text_of(shape_of(matrices)));
  return moveaxis(std::move(matrices), -1, -2);
}

Array flip(Operand x, const Axes& axes) {
  const Call call("flip", x.site);
  Array array = array_of(x);
  for (const int axis : resolve(axes, array.ndim())) {
    const Index extent = shape_of(array)[axis];
    array = stretch_of(std::move(array), axis, extent - 1, extent, -1);
  }
  return array;
}

Shape broadcast_shapes(const std::vector<Shape>& shapes, Site site) {
  const Call call("broadcast_shapes", site);
  Extents result;
  for (const Shape& shape : shapes)
    result = broadcast(result, extents_of(shape));
  return std::vector(result.begin(), result.end());
}

Array broadcast_to(Operand x, const Shape& shape) {
  const Call call("broadcast_to", x.site);
  return stretched(array_of(x), extents_of(shape));
}

std::vector<Array> broadcast_arrays(const std::vector<Array>& arrays, Site site) {
  const Call call("broadcast_arrays", site);
  Extents shape;
  for (const Array& array : arrays)
    shape = broadcast(shape, shape_of(array));
  std::vector<Array> results;
  for (const Array& array : arrays)
    results.push_back(stretched(array, shape));
  return results;
}

Array concat(const std::vector<Array>& arrays, std::optional<int> axis, Site site) {
  const Call call("concat", site);
  if (arrays.empty())
    refuse("it needs at least one array");
  std::vector<Array> parts = arrays;
  int along = 0;
  for (Array& part : parts)
    along = choose_axis(part, axis);

  Dtype type = bool_;
  Extents shape = shape_of(parts.back());
  shape[along] = 0;
  for (const Array& part : parts) {
    require_same_device(parts.back(), part);
    Extents joined = shape_of(part);
    if (joined.size() == shape.size())
      shape[along] = joined[along] += shape[along];
    if (joined != shape)
      refuse("the shapes {} and {} cannot be joined along axis {}", text_of(shape_of(part)),
             text_of(shape_of(parts.back())), along);
    type = result_type(type, part.dtype());
  }

  const Array result = unwritten(engine_of(parts.back()), type, shape);
  for (Strides place{0, dense_strides(shape)}; const Array& part : parts) {
    write(result, place, converted(part, type));
    place.origin += shape_of(part)[along] * place.steps[along];
  }
  return result;
}

Array stack(const std::vector<Array>& arrays, int axis, Site site) {
  const Call call("stack", site);
  std::vector<Array> parts;
  for (const Array& array : arrays) {
    if (shape_of(array) != shape_of(arrays.front()))
      refuse("the shapes {} and {} differ", text_of(shape_of(arrays.front())),
             text_of(shape_of(array)));
    parts.push_back(expand_dims(array, axis));
  }
  return concat(parts, axis);
}

std::vector<Array> unstack(Operand x, int axis) {
  const Call call("unstack", x.site);
  const Array array = moveaxis(array_of(x), axis, 0);
  std::vector<Array> parts;
  for (Index index = 0; index < array.extent(0); ++index)
    parts.push_back(array(index));
  return parts;
}

Array repeat(Operand x, Operand repeats, std::optional<int> axis) {
  const Call call("repeat", x.site);
  Array source = array_of(x);
  const int along = choose_axis(source, axis);
  const auto* scalar = std::get_if<Scalar>(&repeats.value);
  if (scalar && is_integer(own_type(*scalar))) {
    const Extents once(source.ndim(), 1);
    Extents after = once;
    after[along] = static_cast<Index>(complex_value(*scalar).real());
    return repeated(std::move(source), once, after);
  }
  const Array counts = stretched(as_indices(array_of(repeats)), {shape_of(source)[along]});
  require_same_device(source, counts);
  if (any(counts < 0))
    refuse("a count is negative");
  const Array places = positions(engine_of(source), {sum(counts).item<Index>()});
  return take(std::move(source), searchsorted(cumulative_sum(counts), places, Side::right), along);
}

Array tile(Operand x, const Shape& repetitions) {
  const Call call("tile", x.site);
  Array source = array_of(x);
  Extents before = extents_of(repetitions);
  Extents shape = shape_of(source);
  const std::size_t rank = std::max(before.size(), shape.size());
  before.insert(before.begin(), rank - before.size(), 1);
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return repeated(reshaped(std::move(source), std::move(shape)), before, Extents(rank, 1));
}

Array roll(Operand x, const Shape& shifts, const Axes& axes) {
  const Call call("roll", x.site);
  Array array = array_of(x);
  const std::size_t count = axes.chosen ? axes.chosen->size() : 1;
  if (shifts.size() != 1 && shifts.size() != count)
    refuse("{} shifts do not suit {} axes", shifts.size(), count);
  if (!axes.chosen)
    return reshaped(rolled(flattened(array), shifts[0], 0), shape_of(array));
  for (std::size_t which = 0; which < count; ++which)
    array =
        rolled(array, shifts[which % shifts.size()], resolve((*axes.chosen)[which], array.ndim()));
  return array;
}

} // namespace heddle::arrays

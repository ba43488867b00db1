#include "array/operands.h"
#include "array/scatter.h"

namespace heddle::arrays {
namespace {

/// The runs of equal values in a sorted row.
struct Runs {
  explicit Runs(Array row) : sorted(std::move(row)) {
    const Array index = positions(engine_of(sorted), shape_of(sorted));
    is_first = (index == 0) | (sorted != gathered(sorted, maximum(index - 1, 0)));
    starts = positions_where(is_first);
  }

  Array at_starts(const Array& row) const { return gathered(row, starts); }
  Array counts() const {
    return diff(starts, {.append = constant(engine_of(sorted), sorted.size(), int64, {1})});
  }

  Array sorted;
  Array is_first;
  Array starts;
};

} // namespace

std::vector<Array> nonzero(Operand x) {
  const Call call("nonzero", x.site);
  const Array mask = converted(array_of(x), bool_);
  if (mask.ndim() == 0)
    refuse("it needs an array with at least one axis");
  Array rest = positions_where(mask);
  std::vector<Array> indices(mask.ndim());
  for (int axis = mask.ndim() - 1; axis > 0; --axis) {
    indices[axis] = rest % mask.extent(axis);
    rest = floor_divide(rest, mask.extent(axis));
  }
  indices[0] = rest;
  return indices;
}

Unique unique_all(Operand x) {
  const Call call("unique_all", x.site);
  const Array values = array_of(x);
  const Array row = flattened(values);
  const Array order = argsort(row);
  const Runs runs(gathered(row, order));
  return {runs.at_starts(runs.sorted), runs.at_starts(order),
          scattered(cumulative_sum(runs.is_first) - 1, order, shape_of(values)), runs.counts()};
}

Unique unique_inverse(Operand x) {
  const Call call("unique_inverse", x.site);
  const Unique all = unique_all(std::move(x));
  return {.values = all.values, .inverse_indices = all.inverse_indices};
}

Unique unique_counts(Operand x) {
  const Call call("unique_counts", x.site);
  const Runs runs(sort(flattened(array_of(x))));
  return {.values = runs.at_starts(runs.sorted), .counts = runs.counts()};
}

Array unique_values(Operand x) {
  const Call call("unique_values", x.site);
  return unique_counts(std::move(x)).values;
}

Array isin(Operand x, Operand members, bool invert) {
  const Call call("isin", x.site);
  const Dtype type = common_type(x, members);
  const auto* first_array =
      std::get_if<Array>(std::holds_alternative<Array>(x.value) ? &x.value : &members.value);
  Engine& engine = first_array ? engine_of(*first_array) : Engine::of();
  const Array values = array_of(x, type, engine);
  const Array set = flattened(array_of(members, type, engine));
  require_same_device(values, set);
  if (set.size() == 0)
    return full_like(values, invert, bool_);
  if (is_complex(type)) {
    const Array names = unique_inverse(concat({values, set}, std::nullopt)).inverse_indices;
    return isin(reshaped(stretch_of(names, 0, 0, values.size()), shape_of(values)),
                stretch_of(names, 0, values.size(), set.size()), invert);
  }
  const Array sorted = sort(set, {.stable = false});
  return (gathered(sorted, minimum(searchsorted(sorted, values), set.size() - 1)) == values) ^
         invert;
}

} // namespace heddle::arrays

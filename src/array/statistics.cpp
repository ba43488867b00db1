#include "array/kernels/kernels.h"
#include "array/operands.h"
#include "array/scatter.h"
#include "array/totals.h"

namespace heddle::arrays {
namespace {

/// One reduction of one array, whose steps keep their axes until `finish`.
class Reduction {
public:
  Reduction(const Array& x, const Along& along)
      : shape_(shape_of(x)), axes_(resolve(along.axis, x.ndim())), keeps_(along.keep) {
    for (const int axis : axes_) {
      count_ *= shape_[axis];
      shape_[axis] = 1;
    }
  }

  Index count() const { return count_; }

  /// `identity` is the result for no elements, if there is one.
  Array total(Operation operation, Array x, std::optional<Scalar> identity = {}) const {
    if (count_ > 0)
      return reduced(operation, std::move(x), axes_);
    if (!identity)
      refuse("there are no elements to choose from, in the shape {}", text_of(shape_of(x)));
    return constant(engine_of(x), *identity, x.dtype(), shape_);
  }

  Array average(Array x, double correction = 0) const {
    Array sum = total(Operation::Add, std::move(x), 0);
    const double divisor = std::max(double(count_) - correction, 0.0);
    return is_complex(sum.dtype()) ? complex_of(real(sum) / divisor, imag(sum) / divisor)
                                   : std::move(sum) / divisor;
  }

  Array finish(Array result) const {
    Extents shape;
    for (int axis = 0; axis < rank_of(shape_); ++axis)
      if (keeps_ || std::ranges::count(axes_, axis) == 0)
        shape.push_back(shape_[axis]);
    return reshaped(std::move(result), std::move(shape));
  }

private:
  Extents shape_;
  PerAxis<int> axes_;
  bool keeps_;
  Index count_ = 1;
};

/// Refuses the options that belong to other functions.
Array input_for(Operand& x, const Along& along, bool takes_dtype = false,
                bool takes_correction = false) {
  if (along.dtype && !takes_dtype)
    refuse("it takes no dtype; use astype");
  if (along.correction != 0 && !takes_correction)
    refuse("it takes no correction");
  return array_of(x);
}

Dtype type_of_total(Dtype type) {
  return is_floating(type) ? type : is_unsigned_integer(type) ? uint64 : int64;
}

/// Bools are added as by `add`.
Operation for_type(Operation operation, Dtype type) {
  return type == bool_ && operation == Operation::Add ? Operation::Or : operation;
}

Array widened(Array x, Dtype type) {
  return converted(converted(std::move(x), type), accumulating(type));
}

Array combine(Operation operation, Operand& x, const Along& along) {
  Array values = input_for(x, along, /*takes_dtype=*/true);
  const Reduction reduction(values, along);
  const Dtype type = along.dtype.value_or(type_of_total(values.dtype()));
  return reduction.finish(
      converted(reduction.total(for_type(operation, type), widened(std::move(values), type),
                                operation == Operation::Multiply),
                type));
}

Array choose(Operation operation, Array values, const Along& along,
             std::optional<Scalar> identity = {}) {
  require_real(values.dtype());
  const Reduction reduction(values, along);
  return reduction.finish(reduction.total(operation, std::move(values), identity));
}

Array find_best(Operation operation, Operand& x, const Along& along) {
  Array values = input_for(x, along);
  require_real(values.dtype());
  const Reduction reduction(values, along);
  if (along.axis.chosen && along.axis.chosen->size() != 1)
    refuse("it takes one axis or none");
  if (reduction.count() == 0)
    return reduction.total(operation, std::move(values));
  const int axis = choose_axis(values, along.axis.chosen ? std::optional(along.axis.chosen->front())
                                                         : std::nullopt);
  return reduction.finish(position_of_best(operation, values, axis));
}

Dtype type_of_mean(Dtype type) { return is_floating(type) ? type : float64; }

Array dispersion(Operand& x, const Along& along, bool takes_root) {
  Array values = input_for(x, along, false, /*takes_correction=*/true);
  const Reduction reduction(values, along);
  const Dtype type = type_of_mean(values.dtype());
  values = widened(std::move(values), type);
  const Array gap = values - reduction.average(values);
  const Array variance = reduction.average(
      is_complex(type) ? square(real(gap)) + square(imag(gap)) : square(gap), along.correction);
  return reduction.finish(converted(takes_root ? sqrt(variance) : variance, real_type(type)));
}

Array accumulate(Operation operation, Operand& x, const Running& running) {
  Array values = array_of(x);
  const int axis = choose_axis(values, running.axis);
  const Dtype type = running.dtype.value_or(type_of_total(values.dtype()));
  Array result =
      converted(scanned(for_type(operation, type), widened(std::move(values), type), axis), type);
  if (!running.include_initial)
    return result;
  Extents edge = shape_of(result);
  edge[axis] = 1;
  return concat({constant(engine_of(result), operation == Operation::Multiply, type, edge), result},
                axis);
}

} // namespace

#define HEDDLE_REDUCTION(name, ...)                                                                \
  Array name(Operand x, const Along& along) {                                                      \
    const Call call(#name, x.site);                                                                \
    return __VA_ARGS__;                                                                            \
  }

HEDDLE_REDUCTION(sum, combine(Operation::Add, x, along))
HEDDLE_REDUCTION(prod, combine(Operation::Multiply, x, along))
HEDDLE_REDUCTION(min, choose(Operation::Minimum, input_for(x, along), along))
HEDDLE_REDUCTION(max, choose(Operation::Maximum, input_for(x, along), along))
HEDDLE_REDUCTION(all, choose(Operation::And, converted(input_for(x, along), bool_), along, true))
HEDDLE_REDUCTION(any, choose(Operation::Or, converted(input_for(x, along), bool_), along, false))
HEDDLE_REDUCTION(count_nonzero, sum(converted(input_for(x, along), bool_), along))
HEDDLE_REDUCTION(argmin, find_best(Operation::ArgMin, x, along))
HEDDLE_REDUCTION(argmax, find_best(Operation::ArgMax, x, along))
HEDDLE_REDUCTION(var, dispersion(x, along, /*takes_root=*/false))
HEDDLE_REDUCTION(std, dispersion(x, along, /*takes_root=*/true))

Array mean(Operand x, const Along& along) {
  const Call call("mean", x.site);
  Array values = input_for(x, along);
  const Reduction reduction(values, along);
  const Dtype type = type_of_mean(values.dtype());
  return reduction.finish(converted(reduction.average(widened(std::move(values), type)), type));
}

Array histogram(Operand x, Index bins, double low, double high) {
  const Call call("histogram", x.site);
  Array values = flattened(array_of(x));
  require_real(values.dtype());
  if (bins < 1 || bins >= INT32_MAX || !(low < high) || !std::isfinite(high - low))
    refuse("there cannot be {} bins from {} to {}", bins, low, high);
  values = converted(std::move(values), float64);
  // A first guess may be rounded into the next bin, which its edges then show.
  const Array edges = linspace(low, high, bins + 1, {.device = values.device()}).eval();
  Array bin = clip(converted((values - low) / (high - low) * bins, int64), 0, bins - 1);
  bin = bin - (values < gathered(edges, bin)) +
        ((values >= gathered(edges, bin + 1)) & (bin < bins - 1));
  const Layout found =
      dense_layout_of(converted(where((values >= low) & (values <= high), bin, -1), int32));
  Array counts = unwritten(engine_of(values), int64, {bins});
  kernels::count_occurrences(
      {reinterpret_cast<const std::int32_t*>(address_of(found)), std::size_t(values.size())},
      {reinterpret_cast<Index*>(node_of(counts).memory.start()), std::size_t(bins)},
      {.device = values.device(), .site = Call::site()});
  return counts;
}

Array cumulative_sum(Operand x, const Running& running) {
  const Call call("cumulative_sum", x.site);
  return accumulate(Operation::Add, x, running);
}

Array cumulative_prod(Operand x, const Running& running) {
  const Call call("cumulative_prod", x.site);
  return accumulate(Operation::Multiply, x, running);
}

Array diff(Operand x, const Differences& differences) {
  const Call call("diff", x.site);
  Array values = array_of(x);
  const int axis = resolve(differences.axis, values.ndim());
  if (differences.n < 0)
    refuse("n cannot be {}", differences.n);
  if (differences.n == 0)
    return values;
  if (differences.prepend)
    values = concat({*differences.prepend, values}, axis);
  if (differences.append)
    values = concat({values, *differences.append}, axis);
  for (int round = 0; round < differences.n && values.extent(axis) > 0; ++round) {
    const Index count = values.extent(axis) - 1;
    values = (values.dtype() == bool_ ? not_equal : subtract)(stretch_of(values, axis, 1, count),
                                                              stretch_of(values, axis, 0, count));
  }
  return values;
}

} // namespace heddle::arrays

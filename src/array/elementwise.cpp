// The rules of types for each element-wise function, and those that are made from others.
#include "array/operands.h"

#include <numbers>

namespace heddle::arrays {
namespace {

// Each rule gives the type to compute in, or refuses.

Dtype as_it_is(Dtype type) { return type; }
Dtype counted(Dtype type) { return type == bool_ ? int8 : type; }
Dtype divided(Dtype type) { return is_floating(type) ? type : float64; }

Dtype signable(Dtype type) {
  if (type == bool_)
    refuse("it needs numbers, not bool; use ~ or ^");
  return type;
}

Dtype ordered(Dtype type) {
  require_real(type);
  return type;
}

Dtype real_floating(Dtype type) { return floating(ordered(type)); }
Dtype real_counted(Dtype type) { return counted(ordered(type)); }

Dtype bitwise(Dtype type) {
  if (is_floating(type))
    refuse("it needs integers or bools, not {}", name_of(type));
  return type;
}

Dtype shiftable(Dtype type) { return counted(bitwise(type)); }

using Rule = Dtype(Dtype);

Array as(Operand& x, Rule rule) {
  const Dtype type = rule(type_of(x));
  return converted(array_of(x), type);
}

/// A scalar takes the other operand's device and shape.
std::pair<Array, Array> both_as(Operand& x, Operand& y, Dtype type) {
  if (!std::holds_alternative<Array>(x.value) && std::holds_alternative<Array>(y.value)) {
    auto [right, left] = both_as(y, x, type);
    return {std::move(left), std::move(right)};
  }
  Array left = converted(array_of(x), type);
  Array right = array_of(y, type, engine_of(left), shape_of(left));
  return {std::move(left), std::move(right)};
}

/// Two arrays of small integers each become floats before they meet.
Dtype real_floating_for(const Operand& x, const Operand& y) {
  if (std::holds_alternative<Array>(x.value) && std::holds_alternative<Array>(y.value) &&
      !is_floating(type_of(x)) && !is_floating(type_of(y)))
    return result_type(floating(type_of(x)), floating(type_of(y)));
  return real_floating(common_type(x, y));
}

Array unary(Operation operation, Array x) {
  const Dtype type = x.dtype();
  return apply(operation, type, std::move(x));
}

Array binary(Operation operation, Operand& x, Operand& y, Dtype type) {
  auto [left, right] = both_as(x, y, type);
  return apply(operation, type, std::move(left), std::move(right));
}

bool is_negative_integer(const Operand& operand) {
  const auto* scalar = std::get_if<Scalar>(&operand.value);
  return scalar && is_integer(own_type(*scalar)) && complex_value(*scalar).real() < 0;
}

/// An integer that the other operand's type cannot hold is compared in its own.
void widen_for_comparison(Operand& operand, const Operand& other) {
  const auto* scalar = std::get_if<Scalar>(&operand.value);
  const auto* array = std::get_if<Array>(&other.value);
  if (!scalar || !array || !is_integer(own_type(*scalar)) || !is_integer(array->dtype()))
    return;
  const IntegerInfo limits = iinfo(array->dtype());
  if (const double value = complex_value(*scalar).real();
      value <= double(limits.min) - 1 || value >= double(limits.max))
    operand.value = constant(engine_of(*array), *scalar, own_type(*scalar));
}

Array compare(Operation operation, Operand& x, Operand& y) {
  widen_for_comparison(x, y);
  widen_for_comparison(y, x);
  const Dtype type = common_type(x, y);
  if (operation == Operation::Less || operation == Operation::LessEqual)
    require_real(type);
  if (is_integer(type) || !is_integer(type_of(x)) || !is_integer(type_of(y))) {
    auto [left, right] = both_as(x, y, type);
    return apply(operation, bool_, std::move(left), std::move(right));
  }
  // No type holds both a uint64 and a negative number.
  const bool is_left_signed = is_signed_integer(type_of(x));
  const Array is_negative = std::get<Array>((is_left_signed ? x : y).value) < 0;
  auto [left, right] = both_as(x, y, uint64);
  return where(is_negative,
               operation == Operation::NotEqual ||
                   (operation != Operation::Equal && is_left_signed),
               apply(operation, bool_, std::move(left), std::move(right)));
}

Array logical(Operation operation, Operand& x, Operand& y) {
  return binary(operation, x, y, bool_);
}

} // namespace

#define HEDDLE_UNARY(name, ...)                                                                    \
  Array name(Operand x) {                                                                          \
    const Call call(#name, x.site);                                                                \
    return __VA_ARGS__;                                                                            \
  }
#define HEDDLE_BINARY(name, ...)                                                                   \
  Array name(Operand x, Operand y) {                                                               \
    const Call call(#name, x.site);                                                                \
    return __VA_ARGS__;                                                                            \
  }
#define HEDDLE_FLOATING(name, operation)                                                           \
  HEDDLE_UNARY(name, unary(Operation::operation, as(x, floating)))
#define HEDDLE_ROUNDING(name, operation, rule)                                                     \
  HEDDLE_UNARY(name,                                                                               \
               is_floating(type_of(x)) ? unary(Operation::operation, as(x, rule)) : array_of(x))
#define HEDDLE_PROMOTING(name, operation, rule)                                                    \
  HEDDLE_BINARY(name, binary(Operation::operation, x, y, rule(common_type(x, y))))

HEDDLE_FLOATING(sqrt, Sqrt)
HEDDLE_FLOATING(exp, Exp)
HEDDLE_FLOATING(expm1, Expm1)
HEDDLE_FLOATING(log, Log)
HEDDLE_FLOATING(log1p, Log1p)
HEDDLE_FLOATING(log2, Log2)
HEDDLE_FLOATING(log10, Log10)
HEDDLE_FLOATING(sin, Sin)
HEDDLE_FLOATING(cos, Cos)
HEDDLE_FLOATING(tan, Tan)
HEDDLE_FLOATING(asin, Asin)
HEDDLE_FLOATING(acos, Acos)
HEDDLE_FLOATING(atan, Atan)
HEDDLE_FLOATING(sinh, Sinh)
HEDDLE_FLOATING(cosh, Cosh)
HEDDLE_FLOATING(tanh, Tanh)
HEDDLE_FLOATING(asinh, Asinh)
HEDDLE_FLOATING(acosh, Acosh)
HEDDLE_FLOATING(atanh, Atanh)

HEDDLE_ROUNDING(ceil, Ceil, ordered)
HEDDLE_ROUNDING(floor, Floor, ordered)
HEDDLE_ROUNDING(trunc, Trunc, ordered)
HEDDLE_ROUNDING(round, Round, as_it_is)

HEDDLE_UNARY(positive, as(x, signable))
HEDDLE_UNARY(negative, unary(Operation::Negate, as(x, signable)))
HEDDLE_UNARY(logical_not, converted(array_of(x), bool_) ^ true)

HEDDLE_PROMOTING(subtract, Subtract, signable)
HEDDLE_PROMOTING(multiply, Multiply, as_it_is)
HEDDLE_PROMOTING(divide, Divide, divided)
HEDDLE_PROMOTING(floor_divide, FloorDivide, real_counted)
HEDDLE_PROMOTING(remainder, Remainder, real_counted)
HEDDLE_PROMOTING(maximum, Maximum, ordered)
HEDDLE_PROMOTING(minimum, Minimum, ordered)
HEDDLE_PROMOTING(bitwise_and, And, bitwise)
HEDDLE_PROMOTING(bitwise_or, Or, bitwise)
HEDDLE_PROMOTING(bitwise_xor, Xor, bitwise)
HEDDLE_PROMOTING(bitwise_left_shift, ShiftLeft, shiftable)
HEDDLE_PROMOTING(bitwise_right_shift, ShiftRight, shiftable)

HEDDLE_BINARY(atan2, binary(Operation::Atan2, x, y, real_floating_for(x, y)))
HEDDLE_BINARY(copysign, binary(Operation::CopySign, x, y, real_floating_for(x, y)))
HEDDLE_BINARY(hypot, binary(Operation::Hypot, x, y, real_floating_for(x, y)))
HEDDLE_BINARY(equal, compare(Operation::Equal, x, y))
HEDDLE_BINARY(not_equal, compare(Operation::NotEqual, x, y))
HEDDLE_BINARY(less, compare(Operation::Less, x, y))
HEDDLE_BINARY(less_equal, compare(Operation::LessEqual, x, y))
HEDDLE_BINARY(greater, compare(Operation::Less, y, x))
HEDDLE_BINARY(greater_equal, compare(Operation::LessEqual, y, x))
HEDDLE_BINARY(logical_and, logical(Operation::And, x, y))
HEDDLE_BINARY(logical_or, logical(Operation::Or, x, y))
HEDDLE_BINARY(logical_xor, logical(Operation::Xor, x, y))

Array add(Operand x, Operand y) {
  const Call call("add", x.site);
  const Dtype type = common_type(x, y);
  return binary(type == bool_ ? Operation::Or : Operation::Add, x, y, type);
}

Array pow(Operand x, Operand y) {
  const Call call("pow", x.site);
  const Dtype type = counted(common_type(x, y));
  if (is_integer(type) && is_negative_integer(y))
    refuse("an integer cannot be raised to a negative power; make it a float");
  if (const auto* power = std::get_if<Scalar>(&y.value); power && complex_value(*power) == 2.0)
    return square(converted(array_of(x), type));
  return binary(Operation::Power, x, y, type);
}

Array abs(Operand x) {
  const Call call("abs", x.site);
  const Dtype type = real_type(type_of(x));
  return apply(Operation::Abs, type, array_of(x));
}

Array square(Operand x) {
  const Call call("square", x.site);
  const Array values = as(x, counted);
  return values * values;
}

Array reciprocal(Operand x) {
  const Call call("reciprocal", x.site);
  const Array values = as(x, counted);
  return is_floating(values.dtype()) ? 1 / values : where(abs(values) == 1, values, 0);
}

Array sign(Operand x) {
  const Call call("sign", x.site);
  const Array values = as(x, signable);
  if (is_complex(values.dtype())) {
    const Array size = abs(values);
    return where(size == 0, 0, complex_of(real(values) / size, imag(values) / size));
  }
  const Array unit = converted(values > 0, values.dtype()) - converted(values < 0, values.dtype());
  return is_floating(values.dtype()) ? where(isnan(values), values, unit) : unit;
}

Array bitwise_invert(Operand x) {
  const Call call("bitwise_invert", x.site);
  const Dtype type = bitwise(type_of(x));
  return array_of(x) ^ (type == bool_             ? Scalar(true)
                        : is_signed_integer(type) ? Scalar(-1)
                                                  : Scalar(iinfo(type).max));
}

Array real(Operand x) {
  const Call call("real", x.site);
  const Dtype type = type_of(x);
  return is_complex(type) ? apply(Operation::Real, real_type(type), array_of(x)) : array_of(x);
}

Array imag(Operand x) {
  const Call call("imag", x.site);
  const Dtype type = type_of(x);
  return is_complex(type) ? apply(Operation::Imaginary, real_type(type), array_of(x))
                          : zeros_like(std::move(x));
}

Array conj(Operand x) {
  const Call call("conj", x.site);
  const Array values = array_of(x);
  return is_complex(values.dtype()) ? complex_of(real(values), -imag(values)) : values;
}

Array isnan(Operand x) {
  const Call call("isnan", x.site);
  const Array values = array_of(x);
  return not_equal(values, values);
}

Array isinf(Operand x) {
  const Call call("isinf", x.site);
  const Array values = as(x, floating);
  return is_complex(values.dtype()) ? isinf(real(values)) | isinf(imag(values))
                                    : abs(values) == INFINITY;
}

Array isfinite(Operand x) {
  const Call call("isfinite", x.site);
  const Array values = as(x, floating);
  return is_complex(values.dtype()) ? isfinite(real(values)) & isfinite(imag(values))
                                    : abs(values) < INFINITY;
}

HEDDLE_UNARY(signbit, bits_of(as(x, real_floating), /*is_signed=*/true) < 0)

Array logaddexp(Operand x, Operand y) {
  const Call call("logaddexp", x.site);
  const Dtype type = real_floating_for(x, y);
  const auto [left, right] = both_as(x, y, type);
  const Array a = converted(left, accumulating(type));
  const Array b = converted(right, accumulating(type));
  return converted(where(a == b, a + std::numbers::ln2, maximum(a, b) + log1p(exp(-abs(a - b)))),
                   type);
}

Array nextafter(Operand x, Operand y) {
  const Call call("nextafter", x.site);
  const Dtype type = real_floating_for(x, y);
  const auto [from, to] = both_as(x, y, type);
  const Array bits = bits_of(where(from == 0, copysign(from, to), from), /*is_signed=*/false);
  const Array next =
      reinterpreted(where((from == 0) | ((from < to) == (from > 0)), bits + 1, bits - 1), type);
  return where(from == to, to, where(isnan(from) | isnan(to), from + to, next));
}

Array clip(Operand x, std::optional<Operand> least, std::optional<Operand> greatest) {
  const Call call("clip", x.site);
  Array values = as(x, ordered);
  const Dtype type = values.dtype();
  const auto bound = [&](Operand& operand) {
    if (is_floating(common_type(values, operand)) && !is_floating(type))
      refuse("{} cannot have bounds of {}", name_of(type), name_of(type_of(operand)));
    widen_for_comparison(operand, values);
    return std::move(operand);
  };
  if (least)
    values = maximum(values, bound(*least));
  if (greatest)
    values = minimum(values, bound(*greatest));
  return converted(std::move(values), type);
}

Array where(Operand condition, Operand x, Operand y) {
  const Call call("where", condition.site);
  const Dtype type = common_type(x, y);
  Array mask = converted(array_of(condition), bool_);
  Array yes = array_of(x, type, engine_of(mask), shape_of(mask));
  Array no = array_of(y, type, engine_of(mask), shape_of(mask));
  return apply(Operation::Select, type, std::move(mask), std::move(yes), std::move(no));
}

Array& detail::update(Array& x, Array (*function)(Operand, Operand), Operand y) {
  const Call call("assignment", y.site);
  Array result = function(x, std::move(y));
  const auto kind_of = [](Dtype type) {
    return (type != bool_) + (type != bool_ && !is_unsigned_integer(type)) + is_floating(type) +
           is_complex(type);
  };
  if (shape_of(result) != shape_of(x))
    refuse("a result of shape {} cannot replace {}", text_of(shape_of(result)),
           text_of(shape_of(x)));
  if (kind_of(result.dtype()) > kind_of(x.dtype()))
    refuse("a result of {} cannot replace {}", name_of(result.dtype()), name_of(x.dtype()));
  return x = converted(std::move(result), x.dtype());
}

} // namespace heddle::arrays

#include "array/operands.h"

#include <heddle/cuda/narrow_float.h>

namespace heddle::arrays {
namespace {

std::uint64_t bits_of_real(double value, Dtype type) {
  switch (type) {
  case float16: return narrow::Half::encode(narrow::to_odd(value));
  case bfloat16: return narrow::BFloat16::encode(narrow::to_odd(value));
  case float32: return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  default: return std::bit_cast<std::uint64_t>(value);
  }
}

template <class Number> std::uint64_t bits_of_integer(Number value, Dtype type) {
  const IntegerInfo limits = iinfo(type);
  const long double whole = std::trunc(static_cast<long double>(value));
  if (!(whole >= limits.min && whole <= limits.max))
    refuse("{} does not fit {}", value, name_of(type));
  return whole < 0 ? static_cast<std::int64_t>(whole) : static_cast<std::uint64_t>(whole);
}

/// That of an array of `type` with a scalar, which matters only if it is of a higher kind.
Dtype with_scalar(Dtype type, const Scalar& scalar) {
  const Dtype own = own_type(scalar);
  if (is_complex(own) && is_floating(type))
    return result_type(type, complex64);
  if (is_floating(own))
    return is_floating(type) ? type : own;
  return type == bool_ && own != bool_ ? int64 : type;
}

} // namespace

Dtype own_type(const Scalar& scalar) {
  return std::visit([](auto value) { return dtype_of<decltype(value)>(); }, scalar.value);
}

std::complex<double> complex_value(const Scalar& scalar) {
  return std::visit([](auto value) { return std::complex<double>(value); }, scalar.value);
}

Element element_of(const Scalar& scalar, Dtype type) {
  const std::complex<double> value = complex_value(scalar);
  if (type == bool_)
    return {value != 0.0};
  if (is_complex(type))
    return {bits_of_real(value.real(), real_type(type)),
            bits_of_real(value.imag(), real_type(type))};
  if (is_complex(own_type(scalar)))
    refuse("a complex number would lose its imaginary part as {}", name_of(type));
  if (is_floating(type))
    return {bits_of_real(value.real(), type)};
  if (const auto* whole = std::get_if<std::int64_t>(&scalar.value))
    return {bits_of_integer(*whole, type)};
  if (const auto* whole = std::get_if<std::uint64_t>(&scalar.value))
    return {bits_of_integer(*whole, type)};
  return {bits_of_integer(value.real(), type)};
}

Array constant(Engine& engine, const Scalar& value, Dtype type, Extents shape) {
  return make(engine, type, std::move(shape), recipe::Constant{element_of(value, type)});
}

Array array_of(Operand& operand) {
  if (const auto* scalar = std::get_if<Scalar>(&operand.value))
    return constant(Engine::of(), *scalar, own_type(*scalar));
  return std::move(std::get<Array>(operand.value));
}

Array array_of(Operand& operand, Dtype type, Engine& engine, const Extents& shape) {
  if (const auto* scalar = std::get_if<Scalar>(&operand.value))
    return constant(engine, *scalar, type, shape);
  return converted(array_of(operand), type);
}

Dtype type_of(const Operand& operand) {
  const auto* array = std::get_if<Array>(&operand.value);
  return array ? array->dtype() : own_type(std::get<Scalar>(operand.value));
}

Dtype common_type(const Operand& left, const Operand& right) {
  if (const auto* scalar = std::get_if<Scalar>(&right.value))
    return with_scalar(type_of(left), *scalar);
  if (const auto* scalar = std::get_if<Scalar>(&left.value))
    return with_scalar(type_of(right), *scalar);
  return result_type(type_of(left), type_of(right));
}

Dtype floating(Dtype type) {
  return is_floating(type)     ? type
         : itemsize(type) == 1 ? float16
         : itemsize(type) == 2 ? float32
                               : float64;
}

Array as_indices(Array indices) {
  if (!is_integer(indices.dtype()))
    refuse("it needs integers, not {}", name_of(indices.dtype()));
  if (indices.dtype() == uint64) // These would otherwise count from the end.
    indices = minimum(std::move(indices), INT64_MAX);
  return converted(std::move(indices), int64);
}

int choose_axis(Array& x, std::optional<int> axis) {
  if (!axis)
    x = flattened(std::move(x));
  return resolve(axis.value_or(0), x.ndim());
}

Dtype result_type(const std::vector<Operand>& operands) {
  const Call call("result_type", operands.empty() ? Site{} : operands.front().site);
  if (operands.empty())
    refuse("it needs at least one operand");
  Dtype type = bool_;
  for (const Operand& operand : operands)
    if (std::holds_alternative<Array>(operand.value))
      type = result_type(type, type_of(operand));
  for (const Operand& operand : operands)
    if (const auto* scalar = std::get_if<Scalar>(&operand.value))
      type = with_scalar(type, *scalar);
  return type;
}

} // namespace heddle::arrays

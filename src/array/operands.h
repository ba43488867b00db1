// Turning what users pass into arrays of one type.
#pragma once

#include "array/graph/build.h"

#include <heddle/array/all.h>

namespace heddle::arrays {

/// bool, int64, uint64, float64 or complex128.
Dtype own_type(const Scalar& scalar);
std::complex<double> complex_value(const Scalar& scalar);

/// Refuses a value that an integer type cannot hold.
Element element_of(const Scalar& scalar, Dtype type);
Array constant(Engine& engine, const Scalar& value, Dtype type, Extents shape = {});

/// A scalar goes to the current device.
Array array_of(Operand& operand);
/// A scalar goes to `engine`, with `shape`.
Array array_of(Operand& operand, Dtype type, Engine& engine, const Extents& shape = {});

Dtype type_of(const Operand& operand);
Dtype common_type(const Operand& left, const Operand& right);

/// The smallest floating type that holds `type`.
Dtype floating(Dtype type);
/// The type in which to add or multiply many of them.
inline Dtype accumulating(Dtype type) {
  return type == float16 || type == bfloat16 ? float32 : type;
}

inline void require_real(Dtype type) {
  if (is_complex(type))
    refuse("it needs real numbers, not {}", name_of(type));
}

/// Refuses an array of anything but integers.
Array as_indices(Array indices);

/// `x` in one row if there is no axis. Gives the axis as a number from 0.
int choose_axis(Array& x, std::optional<int> axis);

} // namespace heddle::arrays

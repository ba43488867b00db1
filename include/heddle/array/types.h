// Converting and promoting types.
#pragma once

#include "array.h"

#pragma GCC visibility push(default)
namespace heddle::arrays {

/// Integers wrap round. A float that is out of an integer's range saturates, and NaN gives 0. A
/// complex number becomes only another, or a bool; see `real`.
Array astype(Operand x, Dtype type);

/// As in NumPy. `bfloat16` holds 8-bit integers, and with `float16` gives `float32`.
Dtype result_type(Dtype left, Dtype right);
Dtype result_type(const std::vector<Operand>& operands);
bool can_cast(Dtype from, Dtype to);

/// `kind` is "bool", "signed integer", "unsigned integer", "integral", "real floating",
/// "complex floating" or "numeric".
bool isdtype(Dtype type, const std::string& kind, Site site = Site::here());

struct FloatInfo {
  int bits;
  double eps;
  double max;
  double min;
  double smallest_normal;
  Dtype dtype;
};
FloatInfo finfo(Dtype type, Site site = Site::here());

struct IntegerInfo {
  int bits;
  std::uint64_t max;
  std::int64_t min;
  Dtype dtype;
};
IntegerInfo iinfo(Dtype type, Site site = Site::here());

} // namespace heddle::arrays
#pragma GCC visibility pop

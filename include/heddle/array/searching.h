// Sorting, searching and sets. NaN is greater than any number. Complex numbers are ordered by their
// real parts first.
#pragma once

#include "array.h"

#pragma GCC visibility push(default)
namespace heddle::arrays {

struct Order {
  int axis = -1;
  bool descending = false;
  bool stable = true; ///< Only the two zeros can tell, and `argsort` is always stable.
};

Array sort(Operand x, const Order& order = {});
Array argsort(Operand x, const Order& order = {});

enum class Side { left, right };
/// Where each of `values` would go in `sorted`, or in `sorted(sorter)`.
Array searchsorted(Operand sorted, Operand values, Side side = Side::left,
                   const std::optional<Array>& sorter = {});

/// The indices along each axis of the elements that are not zero.
std::vector<Array> nonzero(Operand x);

Array isin(Operand x, Operand members, bool invert = false);

/// The values are in order, and each NaN is one of its own. What a function's name does not mention
/// is left without a value.
struct Unique {
  Array values;
  Array indices;
  Array inverse_indices;
  Array counts;
};

Unique unique_all(Operand x);
Unique unique_counts(Operand x);
Unique unique_inverse(Operand x);
Array unique_values(Operand x);

} // namespace heddle::arrays
#pragma GCC visibility pop

// What reductions and scans over cooperative groups share.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

#define HEDDLE_GROUP_OPERATION(name, result)                                                       \
  template <class Value> struct name {                                                             \
    HEDDLE_INLINE Value operator()(Value a, Value b) const { return result; }                      \
  };

HEDDLE_GROUP_OPERATION(plus, a + b)
HEDDLE_GROUP_OPERATION(less, b < a ? b : a)
HEDDLE_GROUP_OPERATION(greater, a < b ? b : a)
HEDDLE_GROUP_OPERATION(bit_and, a& b)
HEDDLE_GROUP_OPERATION(bit_or, a | b)
HEDDLE_GROUP_OPERATION(bit_xor, a ^ b)

#undef HEDDLE_GROUP_OPERATION

} // namespace cooperative_groups

namespace heddle::groups {

using namespace cooperative_groups;

template <class Operation, class Value>
using ResultOf = __decay(decltype((*static_cast<__decay(Operation)*>(nullptr))(
    *static_cast<__decay(Value)*>(nullptr), *static_cast<__decay(Value)*>(nullptr))));

/// An inclusive scan of a group within one warp.
template <class Group, class Value, class Operation>
HEDDLE_INLINE Value scan_lanes(const Group& group, Value value, Operation& operation,
                               unsigned most_threads) {
#pragma unroll
  for (unsigned step = 1; step < most_threads; step *= 2) {
    const Value earlier = group.shfl_up(value, step);
    if (group.thread_rank() >= step)
      value = operation(earlier, value);
  }
  return value;
}

HEDDLE_INTRINSIC thread_block_tile<32> this_warp() { return {0, 32}; }

// Each applies an operation to an atomic of libcu++, and gives its earlier value.
#define HEDDLE_GROUP_UPDATE(name, fetch)                                                           \
  template <class Atomic, class Value, class Operand>                                              \
  HEDDLE_INLINE Value update(Atomic& atomic, Value value, name<Operand>) {                         \
    return atomic.fetch(value);                                                                    \
  }

HEDDLE_GROUP_UPDATE(plus, fetch_add)
HEDDLE_GROUP_UPDATE(less, fetch_min)
HEDDLE_GROUP_UPDATE(greater, fetch_max)
HEDDLE_GROUP_UPDATE(bit_and, fetch_and)
HEDDLE_GROUP_UPDATE(bit_or, fetch_or)
HEDDLE_GROUP_UPDATE(bit_xor, fetch_xor)

#undef HEDDLE_GROUP_UPDATE

template <class Atomic, class Value, class Operation>
HEDDLE_INLINE Value update(Atomic& atomic, Value value, Operation operation) {
  Value old = atomic.load();
  while (!atomic.compare_exchange_weak(old, operation(old, value))) {
  }
  return old;
}

} // namespace heddle::groups

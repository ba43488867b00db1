// Reductions over tiles and coalesced groups. Every thread gets the result.
#pragma once

#if defined(__CUDA__)

#include <heddle/cuda/group_operations.h>

namespace cooperative_groups {

template <class Value, class Operation>
HEDDLE_INLINE heddle::groups::ResultOf<Operation, Value> reduce(const coalesced_group& group,
                                                                Value value, Operation operation) {
  const heddle::groups::ResultOf<Operation, Value> own = value;
  return group.shfl(heddle::groups::scan_lanes(group, own, operation, 32), group.size() - 1);
}

template <unsigned threads, class Value, class Operation>
HEDDLE_INLINE heddle::groups::ResultOf<Operation, Value>
reduce(const thread_block_tile<threads>& tile, Value value, Operation operation) {
  using Result = heddle::groups::ResultOf<Operation, Value>;
  Result result = value;
  if constexpr (threads > 32) {
    tile.share_among_warps(reduce(heddle::groups::this_warp(), result, operation),
                           [&](unsigned warp, const Result& part) {
                             result = warp == 0 ? part : operation(result, part);
                           });
  } else {
#pragma unroll
    for (unsigned half = threads / 2; half != 0; half /= 2)
      result = operation(result, tile.shfl_xor(result, half));
  }
  return result;
}

template <class Group, class Atomic, class Value, class Operation>
HEDDLE_INLINE void reduce_update_async(const Group& group, Atomic&& target, Value value,
                                       Operation operation) {
  const auto result = reduce(group, value, operation);
  if (group.thread_rank() == 0)
    heddle::groups::update(target, result, operation);
}

template <class Group, class Target, class Value, class Operation>
HEDDLE_INLINE void reduce_store_async(const Group& group, Target&& target, Value value,
                                      Operation operation) {
  const auto result = reduce(group, value, operation);
  if (group.thread_rank() != 0)
    return;
  if constexpr (__is_pointer(__decay(Target)))
    *target = result;
  else
    target.store(result);
}

} // namespace cooperative_groups

#endif

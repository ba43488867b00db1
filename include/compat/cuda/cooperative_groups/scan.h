// Scans over tiles and coalesced groups.
#pragma once

#if defined(__CUDA__)

#include <heddle/cuda/group_operations.h>

namespace heddle::groups {

template <class Value> struct Prefixes {
  Value inclusive;
  Value exclusive; ///< Zero in the first thread.
};

template <class Group, class Value, class Operation>
HEDDLE_INLINE Prefixes<Value> lane_prefixes(const Group& group, Value value, Operation& operation,
                                            unsigned most_threads) {
  const Value inclusive = scan_lanes(group, value, operation, most_threads);
  const Value before = group.shfl_up(inclusive, 1);
  return {inclusive, group.thread_rank() == 0 ? Value{} : before};
}

template <class Value, class Operation>
HEDDLE_INLINE Prefixes<Value> prefixes(const coalesced_group& group, Value value,
                                       Operation& operation) {
  return lane_prefixes(group, value, operation, 32);
}

template <class Value, unsigned threads, class Operation>
HEDDLE_INLINE Prefixes<Value> prefixes(const thread_block_tile<threads>& tile, Value value,
                                       Operation& operation) {
  if constexpr (threads <= 32) {
    return lane_prefixes(tile, value, operation, threads);
  } else {
    const Prefixes<Value> own = lane_prefixes(this_warp(), value, operation, 32);
    Value before{};
    tile.share_among_warps(own.inclusive, [&](unsigned warp, const Value& part) {
      if (warp < tile.thread_rank() / 32)
        before = warp == 0 ? part : operation(before, part);
    });
    if (tile.thread_rank() < 32)
      return own;
    return {operation(before, own.inclusive),
            tile.thread_rank() % 32 == 0 ? before : operation(before, own.exclusive)};
  }
}

/// The prefixes from what an atomic held, which gets the whole group's part in one update.
template <class Value, class Group, class Atomic, class Operation>
HEDDLE_INLINE Prefixes<Value> prefixes_from(Atomic& atomic, const Group& group, Value value,
                                            Operation& operation) {
  const Prefixes<Value> own = prefixes<Value>(group, value, operation);
  const unsigned last = group.size() - 1;
  const Value start = group.shfl(
      group.thread_rank() == last ? update(atomic, own.inclusive, operation) : Value{}, last);
  return {operation(start, own.inclusive),
          group.thread_rank() == 0 ? start : operation(start, own.exclusive)};
}

} // namespace heddle::groups

namespace cooperative_groups {

#define HEDDLE_GROUP_SCAN(kind)                                                                    \
  template <class Group, class Value, class Operation = plus<Value>,                               \
            class Result = heddle::groups::ResultOf<Operation, Value>>                             \
  HEDDLE_INLINE Result kind##_scan(const Group& group, Value value, Operation operation = {}) {    \
    return heddle::groups::prefixes<Result>(group, value, operation).kind;                         \
  }                                                                                                \
  template <class Group, class Atomic, class Value, class Operation = plus<Value>,                 \
            class Result = heddle::groups::ResultOf<Operation, Value>>                             \
  HEDDLE_INLINE Result kind##_scan_update(const Group& group, Atomic&& atomic, Value value,        \
                                          Operation operation = {}) {                              \
    return heddle::groups::prefixes_from<Result>(atomic, group, value, operation).kind;            \
  }

HEDDLE_GROUP_SCAN(inclusive)
HEDDLE_GROUP_SCAN(exclusive)

#undef HEDDLE_GROUP_SCAN

} // namespace cooperative_groups

#endif

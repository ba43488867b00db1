// Operations across a warp: shuffles, votes, matches and reductions.
#pragma once

#include "block.h"

namespace heddle::builtin {

using WordShuffle = unsigned(unsigned mask, unsigned value, unsigned selector, unsigned width);

/// Shuffles a value word by word.
template <WordShuffle shuffle_word, class Value>
HEDDLE_INLINE Value shuffle(unsigned mask, Value value, unsigned selector, unsigned width) {
  unsigned words[(sizeof value + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
  for (unsigned& word : words)
    word = shuffle_word(mask, word, selector, width);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
  return value;
}

/// The lanes of the mask that have not exited.
HEDDLE_INLINE unsigned present_lanes(unsigned mask) { return __heddle_ballot(mask, 1); }

/// The lanes whose value has the same bits as the caller's.
template <class Value> HEDDLE_INLINE unsigned matching_lanes(unsigned mask, Value value) {
  unsigned peers = present_lanes(mask);
  for (unsigned position = 0; position < 8 * sizeof(Value); ++position) {
    unsigned bit = bits_of(value) >> position & 1;
    unsigned ones = __heddle_ballot(mask, bit);
    peers &= bit ? ones : ~ones;
  }
  return peers;
}

template <class Value> HEDDLE_INLINE bool all_lanes_match(unsigned mask, Value value) {
  unsigned first_lane = __builtin_ctz(present_lanes(mask));
  auto first = shuffle<__heddle_shuffle_index>(mask, bits_of(value), first_lane, warpSize);
  return __heddle_ballot(mask, first != bits_of(value)) == 0;
}

/// A butterfly that allows for absent lanes: any one lane can speak for its half.
template <class Value, Value combine(Value, Value)>
HEDDLE_INLINE Value reduce_lanes(unsigned mask, Value value) {
  unsigned lanes = present_lanes(mask);
  unsigned lane = __heddle_lane_index();
#pragma unroll
  for (unsigned half = 1; half != warpSize; half *= 2) {
    unsigned others = lanes & ((1U << half) - 1) << ((lane ^ half) & -half);
    Value theirs =
        __heddle_shuffle_index(mask, value, others ? __builtin_ctz(others) : lane, warpSize);
    value = others ? combine(value, theirs) : value;
  }
  return value;
}

HEDDLE_INLINE unsigned bitwise_and(unsigned a, unsigned b) { return a & b; }
HEDDLE_INLINE unsigned bitwise_or(unsigned a, unsigned b) { return a | b; }
HEDDLE_INLINE unsigned bitwise_xor(unsigned a, unsigned b) { return a ^ b; }

} // namespace heddle::builtin

HEDDLE_INTRINSIC unsigned __activemask() { return __heddle_active_mask(); }
HEDDLE_INTRINSIC void __syncwarp(unsigned mask = ~0U) { __heddle_sync_warp(mask); }

HEDDLE_INTRINSIC unsigned __ballot_sync(unsigned mask, int predicate) {
  return __heddle_ballot(mask, predicate != 0);
}
HEDDLE_INTRINSIC int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
HEDDLE_INTRINSIC int __all_sync(unsigned mask, int predicate) {
  return !__any_sync(mask, !predicate);
}
HEDDLE_INTRINSIC int __uni_sync(unsigned mask, int predicate) {
  return __any_sync(mask, predicate) == __all_sync(mask, predicate);
}

// The forms from before CUDA 9 take no mask: they involve the lanes that are running together.
HEDDLE_INTRINSIC unsigned __ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}
HEDDLE_INTRINSIC int __any(int predicate) { return __any_sync(__activemask(), predicate); }
HEDDLE_INTRINSIC int __all(int predicate) { return __all_sync(__activemask(), predicate); }

#define HEDDLE_SHUFFLE(name, kind, Selector, Value)                                                \
  HEDDLE_INTRINSIC Value name##_sync(unsigned mask, Value value, Selector selector,                \
                                     int width = warpSize) {                                       \
    return heddle::builtin::shuffle<__heddle_shuffle_##kind>(mask, value, selector, width);        \
  }                                                                                                \
  HEDDLE_INTRINSIC Value name(Value value, Selector selector, int width = warpSize) {              \
    return heddle::builtin::shuffle<__heddle_shuffle_##kind>(__heddle_active_mask(), value,        \
                                                             selector, width);                     \
  }

#define HEDDLE_SHUFFLES(Value)                                                                     \
  HEDDLE_SHUFFLE(__shfl, index, int, Value)                                                        \
  HEDDLE_SHUFFLE(__shfl_up, up, unsigned, Value)                                                   \
  HEDDLE_SHUFFLE(__shfl_down, down, unsigned, Value)                                               \
  HEDDLE_SHUFFLE(__shfl_xor, xor, int, Value)

#define HEDDLE_WARP_EXCHANGES(Value)                                                               \
  HEDDLE_SHUFFLES(Value)                                                                           \
  HEDDLE_INTRINSIC unsigned __match_any_sync(unsigned mask, Value value) {                         \
    return heddle::builtin::matching_lanes(mask, value);                                           \
  }                                                                                                \
  HEDDLE_INTRINSIC unsigned __match_all_sync(unsigned mask, Value value, int* matched) {           \
    *matched = heddle::builtin::all_lanes_match(mask, value);                                      \
    return *matched ? mask : 0;                                                                    \
  }

HEDDLE_WARP_EXCHANGES(int)
HEDDLE_WARP_EXCHANGES(unsigned)
HEDDLE_WARP_EXCHANGES(long)
HEDDLE_WARP_EXCHANGES(unsigned long)
HEDDLE_WARP_EXCHANGES(long long)
HEDDLE_WARP_EXCHANGES(unsigned long long)
HEDDLE_WARP_EXCHANGES(float)
HEDDLE_WARP_EXCHANGES(double)

// A sum is taken as unsigned, so that it wraps.
#define HEDDLE_WARP_REDUCTION(name, combine, Value, Operand)                                       \
  HEDDLE_INTRINSIC Value __reduce_##name##_sync(unsigned mask, Value value) {                      \
    return heddle::builtin::reduce_lanes<Operand, heddle::builtin::combine>(mask, value);          \
  }

HEDDLE_WARP_REDUCTION(add, add, int, unsigned)
HEDDLE_WARP_REDUCTION(add, add, unsigned, unsigned)
HEDDLE_WARP_REDUCTION(min, smaller, int, int)
HEDDLE_WARP_REDUCTION(min, smaller, unsigned, unsigned)
HEDDLE_WARP_REDUCTION(max, larger, int, int)
HEDDLE_WARP_REDUCTION(max, larger, unsigned, unsigned)
HEDDLE_WARP_REDUCTION(and, bitwise_and, unsigned, unsigned)
HEDDLE_WARP_REDUCTION(or, bitwise_or, unsigned, unsigned)
HEDDLE_WARP_REDUCTION(xor, bitwise_xor, unsigned, unsigned)

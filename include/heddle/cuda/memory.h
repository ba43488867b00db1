// Loads and stores with cache hints, and questions about addresses.
#pragma once

#include "common.h"

// The hints describe a GPU's caches, and none changes the value that is read or written.
#define HEDDLE_HINTED_LOAD(name)                                                                   \
  template <class Value> HEDDLE_INLINE Value name(const Value* address) { return *address; }
#define HEDDLE_HINTED_STORE(name)                                                                  \
  template <class Value>                                                                           \
  HEDDLE_INLINE void name(Value* address, heddle::builtin::NotDeduced<Value> value) {              \
    *address = value;                                                                              \
  }

HEDDLE_HINTED_LOAD(__ldg)
HEDDLE_HINTED_LOAD(__ldca)
HEDDLE_HINTED_LOAD(__ldcg)
HEDDLE_HINTED_LOAD(__ldcs)
HEDDLE_HINTED_LOAD(__ldlu)
HEDDLE_HINTED_STORE(__stwb)
HEDDLE_HINTED_STORE(__stcg)
HEDDLE_HINTED_STORE(__stcs)
HEDDLE_HINTED_STORE(__stwt)

/// Fetches the value afresh each time. A struct has no volatile copy, so it is read word by word.
template <class Value> HEDDLE_INLINE Value __ldcv(const Value* address) {
  using Word = heddle::builtin::Word<alignof(Value)>;
  Word words[sizeof(Value) / sizeof(Word)];
  for (unsigned i = 0; i < sizeof(Value) / sizeof(Word); ++i)
    words[i] = reinterpret_cast<const volatile Word*>(address)[i];
  return __builtin_bit_cast(Value, words);
}

HEDDLE_INTRINSIC unsigned __isShared(const void* address) { return __heddle_is_shared(address); }

// All memory that is not shared is reached in one way, and counts as global.
HEDDLE_INTRINSIC unsigned __isGlobal(const void* address) { return !__isShared(address); }
HEDDLE_INTRINSIC unsigned __isLocal(const void*) { return 0; }
HEDDLE_INTRINSIC unsigned __isConstant(const void*) { return 0; }

HEDDLE_INTRINSIC __SIZE_TYPE__ __cvta_generic_to_shared(const void* address) {
  return static_cast<const char*>(address) - __heddle_shared_base();
}
HEDDLE_INTRINSIC void* __cvta_shared_to_generic(__SIZE_TYPE__ offset) {
  return __heddle_shared_base() + offset;
}
HEDDLE_INTRINSIC __SIZE_TYPE__ __cvta_generic_to_global(const void* address) {
  return reinterpret_cast<__SIZE_TYPE__>(address);
}
HEDDLE_INTRINSIC void* __cvta_global_to_generic(__SIZE_TYPE__ address) {
  return reinterpret_cast<void*>(address);
}

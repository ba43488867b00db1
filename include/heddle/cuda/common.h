// What the device headers share. They are compiled as C++11 and later, but only by Clang, which
// accepts nested namespace names and `if constexpr` in all of those.
#pragma once

#include <heddle/kernel/dialect.h>
#include <vector_types.h>

// Having no debug information, such a function belongs to the line of the user's code that calls
// it.
#define HEDDLE_INLINE __inline__ __device__ __attribute__((always_inline, nodebug))

// A function of CUDA's. As a template it costs little until it is used, and it gives way to a
// program's own function of that signature, such as the atomicAdd(double*) of older programs.
#define HEDDLE_INTRINSIC template <class = void> HEDDLE_INLINE
#define HEDDLE_HOST_DEVICE_INTRINSIC HEDDLE_INTRINSIC __host__

// Clang drops the scope of atomics and fences, so the compiler restores it from this annotation.
#define HEDDLE_SCOPED_INTRINSIC(scope)                                                             \
  HEDDLE_INTRINSIC __attribute__((annotate("heddle.scope", scope)))

namespace heddle::builtin {

template <class Type> struct Identity {
  using type = Type;
};

/// `Type`, as a parameter that takes no part in deduction and so accepts conversions.
template <class Type> using NotDeduced = typename Identity<Type>::type;

template <bool condition, class Then, class Else> struct Choice : Identity<Then> {};
template <class Then, class Else> struct Choice<false, Then, Else> : Identity<Else> {};

/// std::conditional_t, without the cost of its header.
template <bool condition, class Then, class Else>
using Choose = typename Choice<condition, Then, Else>::type;

/// The unsigned integer of a size in bytes, or the widest one.
template <unsigned long bytes>
using Word =
    Choose<bytes == 1, unsigned char,
           Choose<bytes == 2, unsigned short, Choose<bytes == 4, unsigned, unsigned long long>>>;

template <class Value> HEDDLE_INLINE Word<sizeof(Value)> bits_of(Value value) {
  return __builtin_bit_cast(Word<sizeof(Value)>, value);
}

template <class Value> HEDDLE_INLINE Value from_bits(Word<sizeof(Value)> bits) {
  return __builtin_bit_cast(Value, bits);
}

// Operations to pass as template arguments.
template <class Value> HEDDLE_INLINE Value add(Value a, Value b) { return a + b; }
template <class Value> HEDDLE_INLINE __host__ Value smaller(Value a, Value b) {
  return b < a ? b : a;
}
template <class Value> HEDDLE_INLINE __host__ Value larger(Value a, Value b) {
  return a < b ? b : a;
}

} // namespace heddle::builtin

// What the device headers share. They are compiled as C++11 and later, but only by Clang, which
// accepts nested namespace names and `if constexpr` in all of those.
#pragma once

#include <heddle/kernel/dialect.h>
#include <vector_types.h>

// Having no debug information, an intrinsic belongs to the line of the user's code that calls it.
#define HEDDLE_INTRINSIC __inline__ __attribute__((device, always_inline, nodebug))
#define HEDDLE_HOST_DEVICE_INTRINSIC __attribute__((host)) HEDDLE_INTRINSIC

namespace heddle::builtin {

template <class To, class From> HEDDLE_HOST_DEVICE_INTRINSIC To bit_cast(From value) {
  return __builtin_bit_cast(To, value);
}

template <bool condition, class Type> struct EnableIf {};
template <class Type> struct EnableIf<true, Type> {
  using type = Type;
};

/// `Type`, in a signature that exists only if the condition holds.
template <bool condition, class Type> using OnlyIf = typename EnableIf<condition, Type>::type;

/// `Type`, as a parameter that takes no part in deduction and so accepts conversions.
template <class Type> using NotDeduced = OnlyIf<true, Type>;

} // namespace heddle::builtin

// Arithmetic on the two halves or four bytes of a word: the __v family and the dot products.
#pragma once

#include "common.h"

namespace heddle::builtin::packed {

// The types of a part, named as in the intrinsics: signedness, then parts to a word.
using s2 = short;
using u2 = unsigned short;
using s4 = signed char;
using u4 = unsigned char;

template <class Part> HEDDLE_INLINE Part part(unsigned word, unsigned index) {
  return Part(word >> 8 * sizeof(Part) * index);
}

/// Applies an operation to each pair of parts, and truncates its results to parts again.
template <class Part, int operation(int, int)> HEDDLE_INLINE unsigned zip(unsigned a, unsigned b) {
  unsigned result = 0;
#pragma unroll
  for (unsigned i = 0; i < 4 / sizeof(Part); ++i) {
    Word<sizeof(Part)> bits = operation(part<Part>(a, i), part<Part>(b, i));
    result |= unsigned(bits) << 8 * sizeof(Part) * i;
  }
  return result;
}

/// Adds to `sum` the products of a's parts with b's bytes, beginning at `first_byte`.
template <class Part, class Byte>
HEDDLE_INLINE unsigned dot(unsigned a, unsigned b, unsigned first_byte, unsigned sum) {
#pragma unroll
  for (unsigned i = 0; i < 4 / sizeof(Part); ++i)
    sum += part<Part>(a, i) * part<Byte>(b, first_byte + i);
  return sum;
}

HEDDLE_INLINE int subtract(int a, int b) { return a - b; }
HEDDLE_INLINE int distance(int a, int b) { return a < b ? b - a : a - b; }
HEDDLE_INLINE int average_down(int a, int b) { return (a + b) >> 1; }
HEDDLE_INLINE int average_away_from_zero(int a, int b) { return (a + b + (a + b >= 0)) >> 1; }

template <class Part, int operation(int, int)> HEDDLE_INLINE int saturating(int a, int b) {
  const int count = 1 << 8 * sizeof(Part), lowest = __is_signed(Part) ? -count / 2 : 0;
  return larger(lowest, smaller(operation(a, b), lowest + count - 1));
}

#define HEDDLE_PACKED_RELATION(name, relation)                                                     \
  template <int truth> HEDDLE_INLINE int name(int a, int b) { return a relation b ? truth : 0; }

HEDDLE_PACKED_RELATION(eq, ==)
HEDDLE_PACKED_RELATION(ne, !=)
HEDDLE_PACKED_RELATION(lt, <)
HEDDLE_PACKED_RELATION(le, <=)
HEDDLE_PACKED_RELATION(gt, >)
HEDDLE_PACKED_RELATION(ge, >=)

} // namespace heddle::builtin::packed

#define HEDDLE_PACKED(name, Part, ...)                                                             \
  HEDDLE_INTRINSIC unsigned name(unsigned a, unsigned b) {                                         \
    using namespace heddle::builtin;                                                               \
    return packed::zip<packed::Part, __VA_ARGS__>(a, b);                                           \
  }

#define HEDDLE_PACKED_COMPARISON(relation, suffix, Part)                                           \
  HEDDLE_PACKED(__vcmp##relation##suffix, Part, packed::relation<-1>)                              \
  HEDDLE_PACKED(__vset##relation##suffix, Part, packed::relation<1>)

// The operations that have a signed and an unsigned form.
#define HEDDLE_PACKED_BY_SIGN(sign, parts)                                                         \
  HEDDLE_PACKED(__vadd##sign##s##parts, sign##parts, packed::saturating<packed::sign##parts, add>) \
  HEDDLE_PACKED(__vsub##sign##s##parts, sign##parts,                                               \
                packed::saturating<packed::sign##parts, packed::subtract>)                         \
  HEDDLE_PACKED(__vabsdiff##sign##parts, sign##parts, packed::distance)                            \
  HEDDLE_PACKED(__vavg##sign##parts, sign##parts, packed::average_away_from_zero)                  \
  HEDDLE_PACKED(__vmin##sign##parts, sign##parts, smaller)                                         \
  HEDDLE_PACKED(__vmax##sign##parts, sign##parts, larger)                                          \
  HEDDLE_PACKED_COMPARISON(lt, sign##parts, sign##parts)                                           \
  HEDDLE_PACKED_COMPARISON(le, sign##parts, sign##parts)                                           \
  HEDDLE_PACKED_COMPARISON(gt, sign##parts, sign##parts)                                           \
  HEDDLE_PACKED_COMPARISON(ge, sign##parts, sign##parts)                                           \
  HEDDLE_INTRINSIC unsigned __vsad##sign##parts(unsigned a, unsigned b) {                          \
    using namespace heddle::builtin;                                                               \
    return packed::dot<packed::u##parts, packed::u4>(__vabsdiff##sign##parts(a, b), 0x01010101, 0, \
                                                     0);                                           \
  }

#define HEDDLE_PACKED_FAMILY(parts)                                                                \
  HEDDLE_PACKED_BY_SIGN(s, parts)                                                                  \
  HEDDLE_PACKED_BY_SIGN(u, parts)                                                                  \
  HEDDLE_PACKED(__vadd##parts, u##parts, add)                                                      \
  HEDDLE_PACKED(__vsub##parts, u##parts, packed::subtract)                                         \
  HEDDLE_PACKED(__vhaddu##parts, u##parts, packed::average_down)                                   \
  HEDDLE_PACKED_COMPARISON(eq, parts, u##parts)                                                    \
  HEDDLE_PACKED_COMPARISON(ne, parts, u##parts)                                                    \
  HEDDLE_INTRINSIC unsigned __vneg##parts(unsigned a) { return __vsub##parts(0, a); }              \
  HEDDLE_INTRINSIC unsigned __vnegss##parts(unsigned a) { return __vsubss##parts(0, a); }          \
  HEDDLE_INTRINSIC unsigned __vabs##parts(unsigned a) { return __vabsdiffs##parts(a, 0); }         \
  HEDDLE_INTRINSIC unsigned __vabsss##parts(unsigned a) {                                          \
    return __vmaxs##parts(a, __vnegss##parts(a));                                                  \
  }

HEDDLE_PACKED_FAMILY(2)
HEDDLE_PACKED_FAMILY(4)

#define HEDDLE_DOT_PRODUCT(name, first_byte, Sum, Parts, Bytes)                                    \
  HEDDLE_INTRINSIC Sum name(Sum a, Sum b, Sum sum) {                                               \
    return heddle::builtin::packed::dot<decltype(Parts::x), decltype(Bytes::x)>(a, b, first_byte,  \
                                                                                sum);              \
  }                                                                                                \
  HEDDLE_INTRINSIC Sum name(Parts a, Bytes b, Sum sum) {                                           \
    return name(__builtin_bit_cast(Sum, a), __builtin_bit_cast(Sum, b), sum);                      \
  }

HEDDLE_DOT_PRODUCT(__dp4a, 0, int, char4, char4)
HEDDLE_DOT_PRODUCT(__dp4a, 0, unsigned, uchar4, uchar4)
HEDDLE_DOT_PRODUCT(__dp2a_lo, 0, int, short2, char4)
HEDDLE_DOT_PRODUCT(__dp2a_lo, 0, unsigned, ushort2, uchar4)
HEDDLE_DOT_PRODUCT(__dp2a_hi, 2, int, short2, char4)
HEDDLE_DOT_PRODUCT(__dp2a_hi, 2, unsigned, ushort2, uchar4)

// The DPX family, for dynamic programming: an extremum fused with a sum or another extremum.
#define HEDDLE_DPX(extremum, suffix, Value, pick, sum)                                             \
  HEDDLE_INTRINSIC Value __vi##extremum##3_##suffix(Value a, Value b, Value c) {                   \
    return pick(pick(a, b), c);                                                                    \
  }                                                                                                \
  HEDDLE_INTRINSIC Value __viadd##extremum##_##suffix(Value a, Value b, Value c) {                 \
    return pick(sum(a, b), c);                                                                     \
  }

#define HEDDLE_DPX_RELU(extremum, suffix, Value, pick, at_least)                                   \
  HEDDLE_INTRINSIC Value __vi##extremum##_##suffix##_relu(Value a, Value b) {                      \
    return at_least(pick(a, b), 0);                                                                \
  }                                                                                                \
  HEDDLE_INTRINSIC Value __vi##extremum##3_##suffix##_relu(Value a, Value b, Value c) {            \
    return at_least(__vi##extremum##3_##suffix(a, b, c), 0);                                       \
  }                                                                                                \
  HEDDLE_INTRINSIC Value __viadd##extremum##_##suffix##_relu(Value a, Value b, Value c) {          \
    return at_least(__viadd##extremum##_##suffix(a, b, c), 0);                                     \
  }

// The __vib forms also tell whether the first operand was picked.
#define HEDDLE_DPX_BY_SIGN(extremum, pick, sign, Value)                                            \
  HEDDLE_DPX(extremum, sign##32, Value, heddle::builtin::pick<Value>,                              \
             heddle::builtin::add<unsigned>)                                                       \
  HEDDLE_DPX(extremum, sign##16x2, unsigned, __v##extremum##sign##2, __vadd2)                      \
  HEDDLE_INTRINSIC Value __vib##extremum##_##sign##32(Value a, Value b, bool* first) {             \
    *first = heddle::builtin::pick(a, b) == a;                                                     \
    return *first ? a : b;                                                                         \
  }                                                                                                \
  HEDDLE_INTRINSIC unsigned __vib##extremum##_##sign##16x2(unsigned a, unsigned b,                 \
                                                           bool* first_high, bool* first_low) {    \
    unsigned picked = __v##extremum##sign##2(a, b);                                                \
    *first_high = (picked ^ a) >> 16 == 0;                                                         \
    *first_low = (picked ^ a) << 16 == 0;                                                          \
    return picked;                                                                                 \
  }

#define HEDDLE_DPX_FAMILY(extremum, pick)                                                          \
  HEDDLE_DPX_BY_SIGN(extremum, pick, s, int)                                                       \
  HEDDLE_DPX_BY_SIGN(extremum, pick, u, unsigned)                                                  \
  HEDDLE_DPX_RELU(extremum, s32, int, heddle::builtin::pick, heddle::builtin::larger)              \
  HEDDLE_DPX_RELU(extremum, s16x2, unsigned, __v##extremum##s2, __vmaxs2)

HEDDLE_DPX_FAMILY(min, smaller)
HEDDLE_DPX_FAMILY(max, larger)

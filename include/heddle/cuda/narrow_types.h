// The types and functions that CUDA has alike for half and for bfloat16. It is included once for
// each:
//
//   HEDDLE_SCALAR, HEDDLE_PAIR   the two types; with _RAW, their plain forms
//   HEDDLE_FORMAT                of narrow_float.h
//   HEDDLE_NAME(before, after)   a name with the format's in the middle
//   HEDDLE_NAME_TWICE(between, after)
//   HEDDLE_FUSED, HEDDLE_ADD_ATOMICALLY, HEDDLE_FROM_HALF
//   HEDDLE_NO_CONVERSIONS, HEDDLE_NO_OPERATORS, HEDDLE_NO_PAIR_OPERATORS, if the program asks
//
// Arithmetic is done in float, which has enough bits that rounding twice changes nothing.

#include "narrow_float.h"

// As a template, a function gives way to a program's own, such as one written for older GPUs.
#define HEDDLE_BOTH template <class = void> HEDDLE_PORTABLE

struct __align__(2) HEDDLE_SCALAR {
  HEDDLE_SCALAR() = default;
  HEDDLE_PORTABLE constexpr HEDDLE_SCALAR(const HEDDLE_SCALAR_RAW& raw) : __x(raw.x) {}
  HEDDLE_PORTABLE operator HEDDLE_SCALAR_RAW() const { return {__x}; }
  HEDDLE_PORTABLE operator HEDDLE_SCALAR_RAW() const volatile { return {__x}; }
  HEDDLE_BOTH volatile HEDDLE_SCALAR& operator=(const HEDDLE_SCALAR_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }

#if !defined(HEDDLE_NO_CONVERSIONS)
#define HEDDLE_FROM(Number)                                                                        \
  HEDDLE_PORTABLE HEDDLE_SCALAR(Number value)                                                      \
      : __x((unsigned short)HEDDLE_FORMAT::encode(heddle::narrow::to_odd(value))) {}
#define HEDDLE_TO(Integer)                                                                         \
  HEDDLE_PORTABLE operator Integer() const {                                                       \
    return heddle::narrow::to_integer<Integer>(HEDDLE_FORMAT::decode(__x), heddle::narrow::rz);    \
  }
#define HEDDLE_FROM_AND_TO(Integer)                                                                \
  HEDDLE_FROM(Integer) HEDDLE_TO(Integer) HEDDLE_FROM(unsigned Integer) HEDDLE_TO(unsigned Integer)

  HEDDLE_FROM(float)
  HEDDLE_FROM(double)
  HEDDLE_FROM_HALF
  HEDDLE_FROM_AND_TO(short)
  HEDDLE_FROM_AND_TO(int)
  HEDDLE_FROM_AND_TO(long)
  HEDDLE_FROM_AND_TO(long long)
  HEDDLE_TO(char)
  HEDDLE_TO(signed char)
  HEDDLE_TO(unsigned char)
  HEDDLE_PORTABLE operator float() const { return HEDDLE_FORMAT::decode(__x); }
  HEDDLE_PORTABLE constexpr operator bool() const { return (__x & 0x7fff) != 0; }

#undef HEDDLE_FROM_AND_TO
#undef HEDDLE_TO
#undef HEDDLE_FROM
#endif

protected:
  unsigned short __x;
};

struct __align__(4) HEDDLE_PAIR {
  HEDDLE_SCALAR x, y;

  HEDDLE_PAIR() = default;
  HEDDLE_PORTABLE constexpr HEDDLE_PAIR(const HEDDLE_SCALAR& low, const HEDDLE_SCALAR& high)
      : x(low), y(high) {}
  HEDDLE_PORTABLE HEDDLE_PAIR(const HEDDLE_PAIR_RAW& raw)
      : x(HEDDLE_SCALAR_RAW{raw.x}), y(HEDDLE_SCALAR_RAW{raw.y}) {}
  HEDDLE_PORTABLE operator HEDDLE_PAIR_RAW() const {
    return heddle::narrow::same_bits<HEDDLE_PAIR_RAW>(*this);
  }
};

// Conversions.

HEDDLE_BOTH unsigned short HEDDLE_NAME(__, _as_ushort)(HEDDLE_SCALAR a) {
  return heddle::narrow::same_bits<unsigned short>(a);
}
HEDDLE_BOTH short HEDDLE_NAME(__, _as_short)(HEDDLE_SCALAR a) {
  return heddle::narrow::same_bits<short>(a);
}
HEDDLE_BOTH HEDDLE_SCALAR HEDDLE_NAME(__ushort_as_, )(unsigned short bits) {
  return HEDDLE_SCALAR_RAW{bits};
}
HEDDLE_BOTH HEDDLE_SCALAR HEDDLE_NAME(__short_as_, )(short bits) {
  return HEDDLE_SCALAR_RAW{(unsigned short)bits};
}

#define HEDDLE_BITS(a) HEDDLE_NAME(__, _as_ushort)(a)
#define HEDDLE_OF_BITS(bits) HEDDLE_NAME(__ushort_as_, )((unsigned short)(bits))
#define HEDDLE_WIDEN(a) HEDDLE_NAME(__, 2float)(a)
#define HEDDLE_ROUND(value) HEDDLE_NAME(__float2, )(value)

HEDDLE_PORTABLE float HEDDLE_NAME(__, 2float)(HEDDLE_SCALAR a) {
  return HEDDLE_FORMAT::decode(HEDDLE_BITS(a));
}
HEDDLE_PORTABLE HEDDLE_SCALAR HEDDLE_NAME(__float2, )(float value) {
  return HEDDLE_OF_BITS(HEDDLE_FORMAT::encode(value));
}
HEDDLE_BOTH HEDDLE_SCALAR HEDDLE_NAME(__double2, )(double value) {
  return HEDDLE_ROUND(heddle::narrow::to_odd(value));
}

#define HEDDLE_ROUNDED_FROM(mode, name, Number)                                                    \
  HEDDLE_BOTH HEDDLE_SCALAR HEDDLE_NAME(__##name##2, _##mode)(Number value) {                      \
    const float odd = heddle::narrow::to_odd(value);                                               \
    return heddle::narrow::mode == heddle::narrow::rn                                              \
               ? HEDDLE_ROUND(odd)                                                                 \
               : HEDDLE_OF_BITS(HEDDLE_FORMAT::encode(odd, heddle::narrow::mode));                 \
  }
#define HEDDLE_ROUNDED_TO(mode, name, Integer)                                                     \
  HEDDLE_BOTH Integer HEDDLE_NAME(__, 2##name##_##mode)(HEDDLE_SCALAR a) {                         \
    return heddle::narrow::to_integer<Integer>(HEDDLE_WIDEN(a), heddle::narrow::mode);             \
  }
#define HEDDLE_ROUNDED_BOTH(...) HEDDLE_ROUNDED_FROM(__VA_ARGS__) HEDDLE_ROUNDED_TO(__VA_ARGS__)
#define HEDDLE_ROUNDED_CONVERSIONS(mode)                                                           \
  HEDDLE_ROUNDED_FROM(mode, float, float)                                                          \
  HEDDLE_ROUNDED_BOTH(mode, short, short)                                                          \
  HEDDLE_ROUNDED_BOTH(mode, ushort, unsigned short)                                                \
  HEDDLE_ROUNDED_BOTH(mode, int, int)                                                              \
  HEDDLE_ROUNDED_BOTH(mode, uint, unsigned)                                                        \
  HEDDLE_ROUNDED_BOTH(mode, ll, long long)                                                         \
  HEDDLE_ROUNDED_BOTH(mode, ull, unsigned long long)

HEDDLE_ROUNDED_CONVERSIONS(rn)
HEDDLE_ROUNDED_CONVERSIONS(rz)
HEDDLE_ROUNDED_CONVERSIONS(ru)
HEDDLE_ROUNDED_CONVERSIONS(rd)
HEDDLE_ROUNDED_TO(rz, char, signed char)
HEDDLE_ROUNDED_TO(rz, uchar, unsigned char)

// Making and parting pairs.

#define HEDDLE_MAKER(name, parameters, low, high)                                                  \
  HEDDLE_BOTH HEDDLE_PAIR name parameters { return HEDDLE_PAIR(low, high); }

HEDDLE_MAKER(HEDDLE_NAME(make_, 2), (HEDDLE_SCALAR a, HEDDLE_SCALAR b), a, b)
HEDDLE_MAKER(HEDDLE_NAME(__halves2, 2), (HEDDLE_SCALAR a, HEDDLE_SCALAR b), a, b)
HEDDLE_MAKER(HEDDLE_NAME_TWICE(2, 2), (HEDDLE_SCALAR a), a, a)
HEDDLE_MAKER(HEDDLE_NAME(__float2, 2_rn), (float a), HEDDLE_ROUND(a), HEDDLE_ROUND(a))
HEDDLE_MAKER(HEDDLE_NAME(__floats2, 2_rn), (float a, float b), HEDDLE_ROUND(a), HEDDLE_ROUND(b))
HEDDLE_MAKER(HEDDLE_NAME(__float22, 2_rn), (float2 a), HEDDLE_ROUND(a.x), HEDDLE_ROUND(a.y))
HEDDLE_MAKER(HEDDLE_NAME(__low2, 2), (HEDDLE_PAIR a), a.x, a.x)
HEDDLE_MAKER(HEDDLE_NAME(__high2, 2), (HEDDLE_PAIR a), a.y, a.y)
HEDDLE_MAKER(HEDDLE_NAME(__lows2, 2), (HEDDLE_PAIR a, HEDDLE_PAIR b), a.x, b.x)
HEDDLE_MAKER(HEDDLE_NAME(__highs2, 2), (HEDDLE_PAIR a, HEDDLE_PAIR b), a.y, b.y)
HEDDLE_MAKER(__lowhigh2highlow, (HEDDLE_PAIR a), a.y, a.x)

HEDDLE_BOTH HEDDLE_SCALAR HEDDLE_NAME(__low2, )(HEDDLE_PAIR a) { return a.x; }
HEDDLE_BOTH HEDDLE_SCALAR HEDDLE_NAME(__high2, )(HEDDLE_PAIR a) { return a.y; }
HEDDLE_BOTH float __low2float(HEDDLE_PAIR a) { return HEDDLE_WIDEN(a.x); }
HEDDLE_BOTH float __high2float(HEDDLE_PAIR a) { return HEDDLE_WIDEN(a.y); }
HEDDLE_BOTH float2 HEDDLE_NAME(__, 22float2)(HEDDLE_PAIR a) {
  return {HEDDLE_WIDEN(a.x), HEDDLE_WIDEN(a.y)};
}

// Arithmetic, written on the floats x and y.

#define HEDDLE_UNARY_FORMS(KIND, name, pair_name, value)                                           \
  KIND HEDDLE_SCALAR name(HEDDLE_SCALAR a) {                                                       \
    const float x = HEDDLE_WIDEN(a);                                                               \
    return HEDDLE_ROUND(value);                                                                    \
  }                                                                                                \
  KIND HEDDLE_PAIR pair_name(HEDDLE_PAIR a) { return HEDDLE_PAIR(name(a.x), name(a.y)); }
#define HEDDLE_BINARY_FORMS(name, suffix, value)                                                   \
  HEDDLE_BOTH HEDDLE_SCALAR name##suffix(HEDDLE_SCALAR a, HEDDLE_SCALAR b) {                       \
    const float x = HEDDLE_WIDEN(a), y = HEDDLE_WIDEN(b);                                          \
    return HEDDLE_ROUND(value);                                                                    \
  }                                                                                                \
  HEDDLE_MAKER(name##2##suffix, (HEDDLE_PAIR a, HEDDLE_PAIR b), name##suffix(a.x, b.x),            \
               name##suffix(a.y, b.y))
#define HEDDLE_WITHIN_UNIT(value) ((value) > 0 ? ((value) < 1 ? (value) : 1.0F) : 0.0F)
#define HEDDLE_ARITHMETIC(name, operation)                                                         \
  HEDDLE_BINARY_FORMS(name, , x operation y)                                                       \
  HEDDLE_BINARY_FORMS(name, _rn, x operation y)                                                    \
  HEDDLE_BINARY_FORMS(name, _sat, HEDDLE_WITHIN_UNIT(x operation y))
// Of two zeros, the negative one is the smaller.
#define HEDDLE_EXTREME(name, beats)                                                                \
  HEDDLE_BINARY_FORMS(name, ,                                                                      \
                      y != y || x beats y || (x == y && short(HEDDLE_BITS(a)) beats 0) ? x : y)    \
  HEDDLE_BINARY_FORMS(name, _nan, x != x || y != y ? x + y : HEDDLE_WIDEN(name(a, b)))

HEDDLE_ARITHMETIC(__hadd, +)
HEDDLE_ARITHMETIC(__hsub, -)
HEDDLE_ARITHMETIC(__hmul, *)
HEDDLE_BINARY_FORMS(__hdiv, , x / y)
HEDDLE_MAKER(__h2div, (HEDDLE_PAIR a, HEDDLE_PAIR b), __hdiv(a.x, b.x), __hdiv(a.y, b.y))
HEDDLE_EXTREME(__hmin, <)
HEDDLE_EXTREME(__hmax, >=)
HEDDLE_UNARY_FORMS(HEDDLE_BOTH, __hneg, __hneg2, -x)
HEDDLE_UNARY_FORMS(HEDDLE_BOTH, __habs, __habs2, __builtin_fabsf(x))

// Comparisons. Those that end in 'u' also hold if either number is NaN.

#define HEDDLE_TRUTH(holds) HEDDLE_ROUND((holds) ? 1.0F : 0.0F)
#define HEDDLE_COMPARISON(name, holds)                                                             \
  HEDDLE_BOTH bool __h##name(HEDDLE_SCALAR a, HEDDLE_SCALAR b) {                                   \
    const float x = HEDDLE_WIDEN(a), y = HEDDLE_WIDEN(b);                                          \
    return holds;                                                                                  \
  }                                                                                                \
  HEDDLE_BOTH bool __hb##name##2(HEDDLE_PAIR a, HEDDLE_PAIR b) {                                   \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                             \
  }                                                                                                \
  HEDDLE_BOTH unsigned __h##name##2_mask(HEDDLE_PAIR a, HEDDLE_PAIR b) {                           \
    return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000U : 0);          \
  }                                                                                                \
  HEDDLE_MAKER(__h##name##2, (HEDDLE_PAIR a, HEDDLE_PAIR b), HEDDLE_TRUTH(__h##name(a.x, b.x)),    \
               HEDDLE_TRUTH(__h##name(a.y, b.y)))
#define HEDDLE_COMPARISONS(name, holds)                                                            \
  HEDDLE_COMPARISON(name, holds) HEDDLE_COMPARISON(name##u, (holds) || x != x || y != y)

HEDDLE_COMPARISONS(eq, x == y)
HEDDLE_COMPARISONS(ne, x<y || x> y)
HEDDLE_COMPARISONS(lt, x < y)
HEDDLE_COMPARISONS(le, x <= y)
HEDDLE_COMPARISONS(gt, x > y)
HEDDLE_COMPARISONS(ge, x >= y)

HEDDLE_BOTH bool __hisnan(HEDDLE_SCALAR a) { return !__heq(a, a); }
HEDDLE_MAKER(__hisnan2, (HEDDLE_PAIR a), HEDDLE_TRUTH(__hisnan(a.x)), HEDDLE_TRUTH(__hisnan(a.y)))
HEDDLE_BOTH int __hisinf(HEDDLE_SCALAR a) {
  return (HEDDLE_WIDEN(a) == __builtin_inff()) - (HEDDLE_WIDEN(a) == -__builtin_inff());
}

// Operators.

#define HEDDLE_OPERATOR(Type, operation, function)                                                 \
  HEDDLE_BOTH Type operator operation(const Type& a, const Type& b) { return function(a, b); }     \
  HEDDLE_BOTH Type& operator operation## = (Type & a, const Type& b) { return a = function(a, b); }
#define HEDDLE_STEP(Type, operation, function, one)                                                \
  HEDDLE_BOTH Type& operator operation(Type& a) { return a = function(a, one); }                   \
  HEDDLE_BOTH Type operator operation(Type& a, int) {                                              \
    const Type before = a;                                                                         \
    a = function(a, one);                                                                          \
    return before;                                                                                 \
  }
#define HEDDLE_RELATION(Type, relation, function)                                                  \
  HEDDLE_BOTH bool operator relation(const Type& a, const Type& b) { return function(a, b); }
#define HEDDLE_OPERATORS(Type, both, two, one)                                                     \
  HEDDLE_OPERATOR(Type, +, __hadd##two)                                                            \
  HEDDLE_OPERATOR(Type, -, __hsub##two)                                                            \
  HEDDLE_OPERATOR(Type, *, __hmul##two)                                                            \
  HEDDLE_OPERATOR(Type, /, __hdiv##two)                                                            \
  HEDDLE_STEP(Type, ++, __hadd##two, one)                                                          \
  HEDDLE_STEP(Type, --, __hsub##two, one)                                                          \
  HEDDLE_BOTH Type operator+(const Type& a) { return a; }                                          \
  HEDDLE_BOTH Type operator-(const Type& a) { return __hneg##two(a); }                             \
  HEDDLE_RELATION(Type, ==, both##eq##two)                                                         \
  HEDDLE_RELATION(Type, !=, both##neu##two)                                                        \
  HEDDLE_RELATION(Type, <, both##lt##two)                                                          \
  HEDDLE_RELATION(Type, <=, both##le##two)                                                         \
  HEDDLE_RELATION(Type, >, both##gt##two)                                                          \
  HEDDLE_RELATION(Type, >=, both##ge##two)

#if !defined(HEDDLE_NO_OPERATORS)
HEDDLE_OPERATORS(HEDDLE_SCALAR, __h, , HEDDLE_ROUND(1))
#endif
#if !defined(HEDDLE_NO_PAIR_OPERATORS)
HEDDLE_OPERATORS(HEDDLE_PAIR, __hb, 2, HEDDLE_NAME(__float2, 2_rn)(1))
#endif

// What only device code has.

#if defined(__CUDA__)

HEDDLE_INTRINSIC HEDDLE_SCALAR __hfma(HEDDLE_SCALAR a, HEDDLE_SCALAR b, HEDDLE_SCALAR c) {
  return HEDDLE_ROUND(HEDDLE_FUSED(HEDDLE_WIDEN(a), HEDDLE_WIDEN(b), HEDDLE_WIDEN(c)));
}
HEDDLE_INTRINSIC HEDDLE_SCALAR __hfma_sat(HEDDLE_SCALAR a, HEDDLE_SCALAR b, HEDDLE_SCALAR c) {
  return HEDDLE_ROUND(__saturatef(HEDDLE_WIDEN(__hfma(a, b, c))));
}
HEDDLE_INTRINSIC HEDDLE_SCALAR __hfma_relu(HEDDLE_SCALAR a, HEDDLE_SCALAR b, HEDDLE_SCALAR c) {
  return __hmax_nan(__hfma(a, b, c), HEDDLE_OF_BITS(0));
}
#define HEDDLE_FUSED_PAIR(suffix)                                                                  \
  HEDDLE_INTRINSIC HEDDLE_PAIR __hfma2##suffix(HEDDLE_PAIR a, HEDDLE_PAIR b, HEDDLE_PAIR c) {      \
    return HEDDLE_PAIR(__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y));              \
  }
HEDDLE_FUSED_PAIR()
HEDDLE_FUSED_PAIR(_sat)
HEDDLE_FUSED_PAIR(_relu)

/// a * b + c, of complex numbers.
HEDDLE_INTRINSIC HEDDLE_PAIR __hcmadd(HEDDLE_PAIR a, HEDDLE_PAIR b, HEDDLE_PAIR c) {
  return HEDDLE_PAIR(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
                     __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));
}

#define HEDDLE_MATHS(name, value) HEDDLE_UNARY_FORMS(HEDDLE_INTRINSIC, h##name, h2##name, value)
HEDDLE_MATHS(ceil, ceilf(x))
HEDDLE_MATHS(cos, __builtin_cosf(x))
HEDDLE_MATHS(exp, expf(x))
HEDDLE_MATHS(exp10, exp10f(x))
HEDDLE_MATHS(exp2, exp2f(x))
HEDDLE_MATHS(floor, floorf(x))
HEDDLE_MATHS(log, logf(x))
HEDDLE_MATHS(log10, log10f(x))
HEDDLE_MATHS(log2, log2f(x))
HEDDLE_MATHS(rcp, 1 / x)
HEDDLE_MATHS(rint, rintf(x))
HEDDLE_MATHS(rsqrt, rsqrtf(x))
HEDDLE_MATHS(sin, __builtin_sinf(x))
HEDDLE_MATHS(sqrt, sqrtf(x))
HEDDLE_MATHS(tanh, tanhf(x))
HEDDLE_MATHS(tanh_approx, tanhf(x))
HEDDLE_MATHS(trunc, truncf(x))

HEDDLE_SHUFFLES(HEDDLE_SCALAR)
HEDDLE_SHUFFLES(HEDDLE_PAIR)

HEDDLE_INTRINSIC HEDDLE_SCALAR atomicAdd(HEDDLE_SCALAR* address, HEDDLE_SCALAR value) {
  return HEDDLE_OF_BITS(HEDDLE_ADD_ATOMICALLY(address, HEDDLE_BITS(value), 1));
}
HEDDLE_INTRINSIC HEDDLE_PAIR atomicAdd(HEDDLE_PAIR* address, HEDDLE_PAIR value) {
  return __builtin_bit_cast(HEDDLE_PAIR,
                            HEDDLE_ADD_ATOMICALLY(address, __builtin_bit_cast(unsigned, value), 2));
}

#endif

#undef HEDDLE_ADD_ATOMICALLY
#undef HEDDLE_FORMAT
#undef HEDDLE_FROM_HALF
#undef HEDDLE_FUSED
#undef HEDDLE_NAME
#undef HEDDLE_NAME_TWICE
#undef HEDDLE_NO_CONVERSIONS
#undef HEDDLE_NO_OPERATORS
#undef HEDDLE_NO_PAIR_OPERATORS
#undef HEDDLE_OPERATOR
#undef HEDDLE_OPERATORS
#undef HEDDLE_PAIR
#undef HEDDLE_PAIR_RAW
#undef HEDDLE_SCALAR
#undef HEDDLE_SCALAR_RAW

// What the maths functions are written with, for float and double alike.
//
// The functions are inlined into kernels and then vectorised across threads. So they use no tables
// and no arrays, select rather than branch, and keep rare cases behind one branch.
//
// Every polynomial is a minimax fit, by the Remez algorithm in 70 digits, of the function and on
// the interval that its comment names, weighted for the relative error of the final result. Its
// leading coefficients were rounded one at a time, refitting the rest.
#pragma once

/// Defines the library's version of a function of C or CUDA.
#define HEDDLE_MATH(Result, name, ...) extern "C" Result __heddle_math_##name(__VA_ARGS__)

/// Exports a template, in both precisions, under its own name.
#define HEDDLE_MATH_UNARY(name)                                                                    \
  HEDDLE_MATH(float, name##f, float x) { return name(x); }                                         \
  HEDDLE_MATH(double, name, double x) { return name(x); }
#define HEDDLE_MATH_BINARY(name)                                                                   \
  HEDDLE_MATH(float, name##f, float x, float y) { return name(x, y); }                             \
  HEDDLE_MATH(double, name, double x, double y) { return name(x, y); }

/// Marks a path that few inputs take. It is not inlined, and is called one lane at a time.
#define HEDDLE_RARE [[gnu::noinline, gnu::cold]]

namespace heddle::math {

template <class Real> struct Format;
template <> struct Format<float> {
  using Bits = unsigned;
  static constexpr int fraction_bits = 23;
  static constexpr int bias = 127;
};
template <> struct Format<double> {
  using Bits = unsigned long;
  static constexpr int fraction_bits = 52;
  static constexpr int bias = 1023;
};

template <class Real> using Bits = Format<Real>::Bits;
template <class Real> constexpr int fraction_bits = Format<Real>::fraction_bits;
template <class Real> constexpr int bias = Format<Real>::bias;
template <class Real> constexpr bool is_single = sizeof(Real) == sizeof(float);
template <class Real> constexpr Real infinity = __builtin_inff();
template <class Real> constexpr Real not_a_number = __builtin_nanf("");

/// `Real`, as a parameter that takes no part in deduction and so accepts literals.
template <class Real> using Like = decltype(+Real());

template <class Real> constexpr Bits<Real> bits_of(Real x) {
  return __builtin_bit_cast(Bits<Real>, x);
}
template <class Real> constexpr Real from_bits(Bits<Real> bits) {
  return __builtin_bit_cast(Real, bits);
}

/// The power of two whose exponent field is the low bits of `field`.
template <class Real> constexpr Real from_exponent_field(Bits<Real> field) {
  return from_bits<Real>(field << fraction_bits<Real>);
}
template <class Real> constexpr Real two_to(int exponent) {
  return from_exponent_field<Real>(exponent + bias<Real>);
}
template <class Real> constexpr Real smallest_normal = from_exponent_field<Real>(1);

template <class Real> Real fma(Real a, Like<Real> b, Like<Real> c) {
  return __builtin_elementwise_fma(a, b, c);
}
template <class Real> Real abs(Real x) { return __builtin_elementwise_abs(x); }
template <class Real> Real sqrt(Real x) { return __builtin_elementwise_sqrt(x); }
template <class Real> Real rint(Real x) { return __builtin_elementwise_roundeven(x); }
template <class Real> Real trunc(Real x) { return __builtin_elementwise_trunc(x); }
template <class Real> Real copysign(Like<Real> magnitude, Real sign) {
  return __builtin_elementwise_copysign(magnitude, sign);
}
template <class Real> bool is_nan(Real x) { return __builtin_isnan(x); }
template <class Real> bool is_negative(Real x) { return __builtin_signbit(x); }
template <class Real> bool is_finite_nonzero(Real x) {
  return abs(x) > 0 && abs(x) < infinity<Real>;
}
template <class Real> bool is_odd(Real x) { return abs(x - 2 * trunc(x / 2)) == 1; }

// These let a NaN in x through, as one instruction each.
template <class Value> Value at_most(Value x, Like<Value> limit) { return limit < x ? limit : x; }
template <class Value> Value at_least(Value x, Like<Value> limit) { return limit > x ? limit : x; }
template <class Value> Value within(Value x, Like<Value> limit) {
  return at_least(at_most(x, limit), -limit);
}

/// x, negated if the lowest bit of `bits` is set.
template <class Real> Real negate_if_odd(Real x, Bits<Real> bits) {
  return from_bits<Real>(bits_of(x) ^ (bits << (8 * sizeof(Real) - 1)));
}

/// Whichever of two things suits the precision.
template <class Real, class Single, class Double>
constexpr auto by_precision(Single single, Double twice) {
  if constexpr (is_single<Real>)
    return single;
  else
    return twice;
}

/// A small whole number, both as a real and in the low bits of an integer.
template <class Real> struct Whole {
  Real value;
  Bits<Real> bits;
};

/// Rounds a * b by adding a number so large that no fraction fits beside it. `bits` has `offset`
/// added, which costs nothing.
template <class Real> Whole<Real> nearest_whole(Real a, Like<Real> b, int offset = 0) {
  const Real shifter = 3 * two_to<Real>(fraction_bits<Real> - 1) + Real(offset);
  const Real shifted = fma(a, b, shifter);
  return {shifted - shifter, bits_of(shifted)};
}

/// A number with twice the precision: an unevaluated sum.
template <class Real> struct Pair {
  Real high, low;
};

template <class Real> Pair<Real> exact_product(Real a, Like<Real> b) {
  return {a * b, fma(a, b, -(a * b))};
}

/// Needs |large| >= |small|, or large = 0.
template <class Real> Pair<Real> exact_sum(Real large, Like<Real> small) {
  return {large + small, small - ((large + small) - large)};
}

/// The coefficients begin with the constant term.
template <class Real, int count> Real polynomial(Real x, const Real (&coefficients)[count]) {
  // The high terms of a long polynomial, whose rounding errors matter least, form two chains in
  // x^2 that run side by side.
  constexpr int serial = count < 9 ? count - 1 : 2 + count % 2;
  Real sum = coefficients[count - 1];
  if constexpr (serial < count - 1) {
    Real even = coefficients[count - 2];
#pragma unroll
    for (int i = count - 4; i >= serial; i -= 2) {
      sum = fma(sum, x * x, coefficients[i + 1]);
      even = fma(even, x * x, coefficients[i]);
    }
    sum = fma(sum, x, even);
  }
#pragma unroll
  for (int i = serial - 1; i >= 0; --i)
    sum = fma(sum, x, coefficients[i]);
  return sum;
}

/// Evaluates whichever of two polynomials suits the precision.
template <class Real, int single_count, int double_count>
Real polynomial(Real x, const float (&single)[single_count], const double (&twice)[double_count]) {
  if constexpr (is_single<Real>)
    return polynomial(x, single);
  else
    return polynomial(x, twice);
}

/// A constant, given to twice the precision of each type.
template <class Real> constexpr Pair<Real> constant(Pair<float> single, Pair<double> twice) {
  return by_precision<Real>(single, twice);
}

template <class Real>
constexpr auto pi =
    constant<Real>({0x1.921fb6p1F, -0x1.777a5cp-24F}, {0x1.921fb54442d18p1, 0x1.1a62633145c07p-53});
template <class Real>
constexpr auto ln_2 =
    constant<Real>({0x1.62e43p-1F, -0x1.05c61p-29F}, {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56});
template <class Real>
constexpr auto log2_e =
    constant<Real>({0x1.715476p0F, 0x1.4ae0cp-26F}, {0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56});
template <class Real>
constexpr auto log10_2 = constant<Real>({0x1.344136p-2F, -0x1.ec10cp-27F},
                                        {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59});
template <class Real>
constexpr auto log10_e = constant<Real>({0x1.bcb7b2p-2F, -0x1.5b235ep-27F},
                                        {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57});

} // namespace heddle::math

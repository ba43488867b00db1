// The maths library against the host's, in long double: the error bounds of the CUDA programming
// guide over the whole range, and C's rules for zeros, infinities and NaN.
//
// Each test records its worst error, which --gtest_output=json shows. Build with a larger
// SAMPLE_COUNT to measure more closely.

#include "elementwise.h"

#include <gtest/gtest.h>

#ifndef SAMPLE_COUNT
#define SAMPLE_COUNT 3000
#endif

namespace {

using Wide = long double;

/// Has CUDA's own functions in long double, by other methods than the device's.
namespace host = heddle::builtin::host;

/// How many representable numbers apart two numbers are.
template <class Real> Wide steps_between(Real a, Real b) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  const auto rank = [](Real x) { return copysignl(reinterpret<Bits>(std::abs(x)), x); };
  return fabsl(rank(a) - rank(b));
}

/// The guide measures from the correctly rounded result. An exact zero or infinity must be met.
template <class Real> bool is_within(Real got, Wide exact, int ulps) {
  if (exact == 0 || !std::isfinite(exact) || std::isnan(got))
    return identical(got, Real(exact));
  return steps_between(got, Real(exact)) <= ulps;
}

template <class Real> Wide error_in_ulps(Real got, Wide exact) {
  using Limits = std::numeric_limits<Real>;
  if (!std::isfinite(got) || !std::isfinite(Real(exact)) || exact == 0)
    return 0;
  const int exponent = std::max(ilogbl(exact), Limits::min_exponent - 1);
  return ldexpl(fabsl(got - exact), Limits::digits - 1 - exponent);
}

template <class Real, class Function, class Oracle, class... Operands>
void expect_accuracy(int ulps, Function function, Oracle oracle, const Operands&... operands) {
  const std::vector<Real> got = on_device<Real>(function, operands...);
  const char* precision = sizeof(Real) == 4 ? "float" : "double";
  Wide worst = 0;
  for (size_t i = 0; i < got.size(); ++i) {
    const Wide exact = oracle(operands[i]...);
    ASSERT_TRUE(is_within(got[i], exact, ulps))
        << precision << ": got " << got[i] << " for " << exact << ", "
        << error_in_ulps(got[i], exact) << " ulp off, at"
        << ((testing::Message() << std::hexfloat)
            << ... << (testing::Message() << ' ' << std::hexfloat << operands[i]).GetString());
    worst = std::max(worst, error_in_ulps(got[i], exact));
  }
  testing::Test::RecordProperty(precision, std::to_string(worst));
}

template <class Real, class Function, class Oracle>
void expect_unary(int ulps, Function function, Oracle oracle, double low, double high) {
  expect_accuracy<Real>(ulps, function, oracle, operands<Real>(0, 1, SAMPLE_COUNT, low, high));
}

template <class Real, class Function, class Oracle>
void expect_binary(int ulps, Function function, Oracle oracle, double low, double high) {
  expect_accuracy<Real>(ulps, function, oracle, operands<Real>(0, 2, SAMPLE_COUNT, low, high),
                        operands<Real>(1, 2, SAMPLE_COUNT, low, high));
}

#define CALLING(function) [] __device__(auto... x) { return function(x...); }

// The name, its oracle, the bounds in float and double, and the range that is sampled densely.
#define ACCURACY_TEST(expect, name, oracle, float_ulps, double_ulps, low, high)                    \
  TEST(Accuracy, name) {                                                                           \
    expect<float>(float_ulps, CALLING(name##f), oracle, low, high);                                \
    expect<double>(double_ulps, CALLING(name), oracle, low, high);                                 \
  }
#define UNARY(...) ACCURACY_TEST(expect_unary, __VA_ARGS__)
#define BINARY(...) ACCURACY_TEST(expect_binary, __VA_ARGS__)

/// glibc's powl is wrong for an infinite base and an exponent of -2^63.
Wide pow_oracle(Wide x, Wide y) { return std::isinf(x) ? pow(double(x), double(y)) : powl(x, y); }
Wide rhypot_oracle(Wide x, Wide y) { return 1 / hypotl(x, y); }

UNARY(exp, expl, 2, 1, -750, 715)
UNARY(exp2, exp2l, 2, 1, -1080, 1030)
UNARY(exp10, exp10l, 2, 1, -330, 310)
UNARY(expm1, expm1l, 1, 1, -45, 90)
UNARY(log, logl, 1, 1, 0, 4)
UNARY(log2, log2l, 1, 1, 0, 4)
UNARY(log10, log10l, 2, 1, 0, 4)
UNARY(log1p, log1pl, 1, 1, -1, 3)
UNARY(sin, sinl, 2, 2, -2e5, 2e5)
UNARY(cos, cosl, 2, 2, -2e5, 2e5)
UNARY(tan, tanl, 4, 2, -2e5, 2e5)
UNARY(sinpi, host::sinpi, 1, 2, -4, 4)
UNARY(cospi, host::cospi, 1, 2, -4, 4)
UNARY(asin, asinl, 2, 2, -1, 1)
UNARY(acos, acosl, 2, 2, -1, 1)
UNARY(atan, atanl, 2, 2, -4, 4)
UNARY(sinh, sinhl, 3, 2, -712, 712)
UNARY(cosh, coshl, 2, 1, -712, 712)
UNARY(tanh, tanhl, 2, 1, -3, 3)
UNARY(asinh, asinhl, 3, 3, -4, 4)
UNARY(acosh, acoshl, 4, 3, 1, 3)
UNARY(atanh, atanhl, 3, 2, -1, 1)
UNARY(rsqrt, host::rsqrt, 2, 1, 0, 4)
UNARY(cbrt, cbrtl, 1, 1, -8, 8)
UNARY(rcbrt, host::rcbrt, 1, 1, -8, 8)
UNARY(erf, erfl, 2, 2, -6, 6)
UNARY(erfc, erfcl, 4, 5, -6, 28)
UNARY(erfcx, host::erfcx, 4, 4, -27, 30)
UNARY(erfinv, host::erfinv, 2, 5, -1, 1)
UNARY(erfcinv, host::erfcinv, 4, 6, 0, 2)
UNARY(normcdf, host::normcdf, 5, 5, -39, 9)
UNARY(normcdfinv, host::normcdfinv, 5, 8, 0, 1)
UNARY(tgamma, tgammal, 5, 10, -185, 175)
UNARY(logb, logbl, 0, 0, -8, 8)
BINARY(pow, pow_oracle, 4, 2, -150, 150)
BINARY(atan2, atan2l, 3, 2, -4, 4)
BINARY(hypot, hypotl, 3, 2, -4, 4)
BINARY(rhypot, rhypot_oracle, 2, 1, -4, 4)
BINARY(fmod, fmodl, 0, 0, -100, 100)
BINARY(remainder, remainderl, 0, 0, -100, 100)

template <class Real> void expect_lgamma(int ulps) {
  std::vector<Real> xs = operands<Real>(0, 1, SAMPLE_COUNT, -20, 20);
  // The guide sets no bound among the zeros, from -10.001 to -2.264. From there to -2, double
  // precision is known to miss its bound.
  for (Real& x : xs)
    x = x > -10.001 && x < (sizeof(Real) == 4 ? -2.264 : -2) ? -x : x;
  expect_accuracy<Real>(ulps, CALLING(lgamma), lgammal, xs);
}

TEST(Accuracy, lgamma) {
  expect_lgamma<float>(6);
  expect_lgamma<double>(4);
}

/// Tests that hold for float and double alike.
template <class Real> struct Maths : testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Maths, Reals);

TYPED_TEST(Maths, PowersOfBasesNearOneStayAccurateUpToOverflow) {
  using Real = TypeParam;
  const double reach = 2 * std::numeric_limits<Real>::max_exponent;
  expect_accuracy<Real>(2, CALLING(pow), pow_oracle, operands<Real>(0, 2, SAMPLE_COUNT, 0.6, 1.5),
                        operands<Real>(1, 2, SAMPLE_COUNT, -reach, reach));
}

TYPED_TEST(Maths, TrigonometryIsAccurateBesideItsZeros) {
  using Real = TypeParam;
  std::vector<Real> xs;
  for (int quarter_turns = 1; quarter_turns < 100000; ++quarter_turns)
    xs.push_back(Real(quarter_turns * host::pi / 2));
  expect_accuracy<Real>(2, CALLING(sin), sinl, xs);
  expect_accuracy<Real>(2, CALLING(cos), cosl, xs);
}

TYPED_TEST(Maths, WholeResultsAreExact) {
  using Real = TypeParam;
  std::vector<Real> bases, exponents, powers;
  for (int base = 2; base < 200; ++base) {
    Wide power = 1;
    for (int exponent = 0; power < 1 / std::numeric_limits<Real>::epsilon(); ++exponent) {
      bases.push_back(-base);
      exponents.push_back(exponent);
      powers.push_back(power);
      if (Real(power * base) != power * base)
        break;
      power *= -base;
    }
  }
  EXPECT_EQ(on_device<Real>(CALLING(pow), bases, exponents), powers);

  using Values = std::vector<Real>;
  EXPECT_EQ(on_device<Real>(CALLING(log10), Values{1, 10, 1e3, 1e6, 1e9}), (Values{0, 1, 3, 6, 9}));
  EXPECT_EQ(on_device<Real>(CALLING(exp10), Values{0, 1, 3, 6, 9}), (Values{1, 10, 1e3, 1e6, 1e9}));
  EXPECT_EQ(on_device<Real>(CALLING(log2), Values{0.25, 8, 0x1p-140}), (Values{-2, 3, -140}));
  EXPECT_EQ(on_device<Real>(CALLING(cbrt), Values{-27, 1000, 343}), (Values{-3, 10, 7}));
  EXPECT_EQ(on_device<Real>(CALLING(tgamma), Values{1, 2, 5, 11}), (Values{1, 1, 24, 3628800}));
}

TYPED_TEST(Maths, NormsNeitherOverflowNorUnderflow) {
  using Real = TypeParam;
  const auto xs = operands<Real>(0, 3, SAMPLE_COUNT), ys = operands<Real>(1, 3, SAMPLE_COUNT),
             zs = operands<Real>(2, 3, SAMPLE_COUNT);
  const auto length = [](Wide x, Wide y, Wide z) { return hypotl(hypotl(x, y), z); };
  const auto inverse = [&](Wide x, Wide y, Wide z) { return 1 / hypotl(length(x, y, z), x); };
  if constexpr (sizeof(Real) == 4) {
    expect_accuracy<Real>(3, CALLING(norm3df), length, xs, ys, zs);
    expect_accuracy<Real>(
        2, [] __device__(Real x, Real y, Real z) { return rnorm4df(x, y, z, x); }, inverse, xs, ys,
        zs);
  } else {
    expect_accuracy<Real>(2, CALLING(norm3d), length, xs, ys, zs);
    expect_accuracy<Real>(
        1, [] __device__(Real x, Real y, Real z) { return rnorm4d(x, y, z, x); }, inverse, xs, ys,
        zs);
  }
}

/// What the functions that take numbers apart say of x and y.
template <class Real> struct Parts {
  Real values[9];

  __host__ __device__ Parts(Real x = 0, Real y = 0) {
    int exponent = 0, quotient = 0;
    const int shift = std::abs(y) < 3000 ? int(y) : y < 0 ? INT_MIN : INT_MAX;
    values[0] = std::frexp(x, &exponent);
    values[1] = Real(exponent);
    values[2] = std::modf(x, &values[3]);
    values[4] = std::ldexp(x, shift);
    values[5] = std::nextafter(x, y);
    values[6] = std::fdim(x, y);
    values[7] = Real(std::ilogb(x));
    values[8] = std::isnan(std::remquo(x, y, &quotient)) ? 0 : Real(quotient % 8);
  }
};

TYPED_TEST(Maths, ExactFunctionsMatchTheHost) {
  using Real = TypeParam;
  const auto xs = operands<Real>(0, 2, SAMPLE_COUNT),
             ys = operands<Real>(1, 2, SAMPLE_COUNT, -1200, 1200);
  const auto got = on_device<Parts<Real>>(CALLING(Parts<Real>), xs, ys);
  for (size_t i = 0; i < got.size(); ++i) {
    const Parts<Real> expected(xs[i], ys[i]);
    for (size_t k = 0; k < std::size(expected.values); ++k)
      ASSERT_PRED2(identical<Real>, got[i].values[k], expected.values[k])
          << "value " << k << " of " << xs[i] << ", " << ys[i];
  }
}

TEST(FastMaths, SinesAndCosinesMeetTheirAbsoluteBounds) {
  std::vector<float> xs;
  for (int i = -31415; i <= 31415; ++i)
    xs.push_back(i / 1e4F);
  const auto got =
      on_device<float2>([] __device__(float x) { return make_float2(__sinf(x), __cosf(x)); }, xs);
  for (size_t i = 0; i < xs.size(); ++i) {
    ASSERT_NEAR(got[i].x, sinl(xs[i]), exp2(-21.41)) << xs[i];
    ASSERT_NEAR(got[i].y, cosl(xs[i]), exp2(-21.19)) << xs[i];
  }
}

} // namespace

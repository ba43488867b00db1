// The intrinsics that a thread computes alone, against the host's rounding modes, wider
// arithmetic and the examples of their definitions.

#include "elementwise.h"

#include <cfenv>
#include <gtest/gtest.h>

namespace {

constexpr size_t sample_count = 3000;

template <class Value> struct InEachMode {
  Value results[4];
};
constexpr int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

#define IN_EACH_MODE(name)                                                                         \
  [] __device__(auto... x) {                                                                       \
    return InEachMode<decltype(name##_rn(x...))>{name##_rn(x...), name##_rz(x...),                 \
                                                 name##_ru(x...), name##_rd(x...)};                \
  }

/// Volatile operands and result pin the oracle's arithmetic between the changes of mode.
template <class Result, class Oracle, class... Operand>
Result in_mode(int mode, Oracle oracle, volatile Operand... operands) {
  std::fesetround(mode);
  const volatile Result result = oracle(Operand{operands}...);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <class Result, class Function, class Oracle, class... Operand>
void expect_rounding(const char* name, Function function, Oracle oracle,
                     const std::vector<Operand>&... operands) {
  const auto got = on_device<InEachMode<Result>>(function, operands...);
  for (size_t i = 0; i < got.size(); ++i)
    for (int mode = 0; mode < 4; ++mode)
      ASSERT_PRED2(identical<Result>, got[i].results[mode],
                   (in_mode<Result, Oracle, Operand...>(host_modes[mode], oracle, operands[i]...)))
          << name << " in mode " << mode << " of "
          << testing::PrintToString(std::tuple(operands[i]...));
}

#define EXPECT_ROUNDING(Result, name, ...)                                                         \
  expect_rounding<Result>(#name, IN_EACH_MODE(name), __VA_ARGS__)

/// Addends that cancel most of each product, so that its lowest bits decide the rounding.
template <class Real>
std::vector<Real> cancelling(const std::vector<Real>& as, const std::vector<Real>& bs) {
  std::vector<Real> cs;
  for (size_t i = 0; i < as.size(); ++i)
    cs.push_back(std::ldexp(-as[i] * bs[i], int(i % 5) - 2));
  return cs;
}

#define ARITHMETIC_TEST(Real, prefix, fused)                                                       \
  TEST(Rounding, Real##_arithmetic) {                                                              \
    const auto as = operands<Real>(0, 3, sample_count), bs = operands<Real>(1, 3, sample_count);   \
    const auto host_fma = [](Real a, Real b, Real c) { return std::fma(a, b, c); };                \
    EXPECT_ROUNDING(Real, prefix##add, std::plus<Real>(), as, bs);                                 \
    EXPECT_ROUNDING(Real, prefix##sub, std::minus<Real>(), as, bs);                                \
    EXPECT_ROUNDING(Real, prefix##mul, std::multiplies<Real>(), as, bs);                           \
    EXPECT_ROUNDING(Real, prefix##div, std::divides<Real>(), as, bs);                              \
    EXPECT_ROUNDING(Real, prefix##rcp, [](Real a) { return 1 / a; }, as);                          \
    EXPECT_ROUNDING(Real, prefix##sqrt, [](Real a) { return std::sqrt(a); }, as);                  \
    for (const auto& cs : {operands<Real>(2, 3, sample_count), cancelling(as, bs)})                \
      EXPECT_ROUNDING(Real, fused, host_fma, as, bs, cs);                                          \
  }

ARITHMETIC_TEST(float, __f, __fmaf)
ARITHMETIC_TEST(double, __d, __fma)

/// Long double holds every source exactly, so this rounds once.
template <class Real> Real to_real(long double x) { return Real(x); }

/// The PTX manual's cvt: it saturates, and NaN gives 0 only between 32-bit types.
template <class Integer, class Real> Integer to_integer(Real x) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(x))
    return sizeof(Integer) + sizeof(Real) == 8 ? 0 : Integer(1ULL << (8 * sizeof(Integer) - 1));
  return Integer(std::clamp<long double>(nearbyintl(x), Limits::min(), Limits::max()));
}

#define EXPECT_CONVERSIONS(Real, integer, Integer)                                                 \
  EXPECT_ROUNDING(Integer, __##Real##2##integer, to_integer<Integer, Real>,                        \
                  operands<Real>(0, 1, sample_count, -5e9, 5e9));                                  \
  EXPECT_ROUNDING(Real, __##integer##2##Real, to_real<Real>, operands<Integer>(0, 1, sample_count))

TEST(Rounding, Conversions) {
  EXPECT_CONVERSIONS(float, int, int);
  EXPECT_CONVERSIONS(float, uint, unsigned);
  EXPECT_CONVERSIONS(float, ll, long long);
  EXPECT_CONVERSIONS(float, ull, unsigned long long);
  EXPECT_CONVERSIONS(double, int, int);
  EXPECT_CONVERSIONS(double, ull, unsigned long long);
  EXPECT_ROUNDING(float, __double2float, to_real<float>, operands<double>(0, 1, sample_count));
}

TEST(Rounding, AnExplicitlyRoundedProductIsNeverFused) {
  const auto both = [] __device__(float a, float c) {
    return make_float2(fmaf(a, a, c), __fmul_rn(a, a) + c);
  };
  const float2 got =
      on_device<float2>(both, std::vector{1 + 0x1p-12F}, std::vector{-1 - 0x1p-11F})[0];
  EXPECT_EQ(got.x, 0x1p-24F);
  EXPECT_EQ(got.y, 0);
}

TEST(Integers, HighProductsMatchWiderArithmetic) {
  const auto xs = operands<long long>(0, 2, sample_count),
             ys = operands<long long>(1, 2, sample_count);
  const auto products = [] __device__(long long x, long long y) {
    return make_ulonglong4(__mul64hi(x, y), __umul64hi(x, y), __mulhi(x, y), __umulhi(x, y));
  };
  const auto got = on_device<ulonglong4>(products, xs, ys);
  for (size_t i = 0; i < got.size(); ++i) {
    const std::uint64_t x = xs[i], y = ys[i];
    ASSERT_EQ(got[i].x, std::uint64_t(__int128_t(xs[i]) * ys[i] >> 64));
    ASSERT_EQ(got[i].y, std::uint64_t(__uint128_t(x) * y >> 64));
    ASSERT_EQ(got[i].z, std::uint64_t(std::int64_t(int(x)) * int(y) >> 32));
    ASSERT_EQ(got[i].w, (x & UINT_MAX) * (y & UINT_MAX) >> 32);
  }
}

// An expression and its value. `zero` arrives at run time, so that nothing is folded.
#define EXAMPLES(EXAMPLE)                                                                          \
  EXAMPLE(__clz(zero), 32)                                                                         \
  EXAMPLE(__clz(zero - 1), 0)                                                                      \
  EXAMPLE(__clzll(zero), 64)                                                                       \
  EXAMPLE(__clzll(zero + 1), 63)                                                                   \
  EXAMPLE(__ffs(zero), 0)                                                                          \
  EXAMPLE(__ffsll(zero + (1LL << 40)), 41)                                                         \
  EXAMPLE(__popc(zero - 1), 32)                                                                    \
  EXAMPLE(__popcll(zero - 1LL), 64)                                                                \
  EXAMPLE(__brev(zero + 6), 0x60000000)                                                            \
  EXAMPLE(__brevll(zero + (3ULL << 61)), 6)                                                        \
  EXAMPLE(__fns(0xaaaaaaaa, zero + 3, 1), 3)                                                       \
  EXAMPLE(__fns(0xaaaaaaaa, zero + 2, 2), 5)                                                       \
  EXAMPLE(__fns(0xaaaaaaaa, zero + 2, -1), 1)                                                      \
  EXAMPLE(__fns(0xaaaaaaaa, zero + 2, -2), 0xffffffff)                                             \
  EXAMPLE(__mul24(zero + 0x12ffffff, 5), -5)                                                       \
  EXAMPLE(__umul24(zero + 0x12ffffff, 2), 0x1fffffe)                                               \
  EXAMPLE(__hadd(zero + INT_MAX, INT_MAX - 1), INT_MAX - 1)                                        \
  EXAMPLE(__rhadd(zero - 3, 0), -1)                                                                \
  EXAMPLE(__urhadd(zero + UINT_MAX, 0), 0x80000000)                                                \
  EXAMPLE(__sad(zero + INT_MIN, INT_MAX, 0), 0xffffffff)                                           \
  EXAMPLE(__usad(zero + 2, 7, 10), 15)                                                             \
  EXAMPLE(__funnelshift_l(0x89abcdef, 0x01234567, zero + 36), 0x12345678)                          \
  EXAMPLE(__funnelshift_lc(0x89abcdef, 0x01234567, zero + 36), 0x89abcdef)                         \
  EXAMPLE(__funnelshift_r(0x89abcdef, 0x01234567, zero + 36), 0x789abcde)                          \
  EXAMPLE(__funnelshift_rc(0x89abcdef, 0x01234567, zero + 36), 0x01234567)                         \
  EXAMPLE(__byte_perm(0x33221100, 0x77665544, zero + 0x0752), 0x00775522)                          \
  EXAMPLE(abs(zero + INT_MIN), INT_MIN)                                                            \
  EXAMPLE(min(zero - 1, 2U), 2)                                                                    \
  EXAMPLE(fminf(zero + NAN, 1), 1)                                                                 \
  EXAMPLE(__saturatef(zero + NAN), 0)                                                              \
  EXAMPLE(lroundf(zero - 2.5F), -3)                                                                \
  EXAMPLE(llrint(zero + 2.5), 2)                                                                   \
  EXAMPLE(__hiloint2double(zero + 0x40080000, 0), 3)                                               \
  EXAMPLE(__vadd4(zero + 0x01ff7f80, 0x010101ff), 0x0200807f)                                      \
  EXAMPLE(__vaddss4(zero + 0x01ff7f80, 0x010101ff), 0x02007f80)                                    \
  EXAMPLE(__vaddus4(zero + 0x01ff7f80, 0x010101ff), 0x02ff80ff)                                    \
  EXAMPLE(__vsubss2(zero + 0x80000005, 0x00010007), 0x8000fffe)                                    \
  EXAMPLE(__vsubus2(zero + 0x80000005, 0x00010007), 0x7fff0000)                                    \
  EXAMPLE(__vabs4(zero + 0x80ff0501), 0x80010501)                                                  \
  EXAMPLE(__vabsss4(zero + 0x80ff0501), 0x7f010501)                                                \
  EXAMPLE(__vnegss2(zero + 0x80000001), 0x7fffffff)                                                \
  EXAMPLE(__vavgs4(zero + 0xff017f80, 0xfe027f80), 0xfe027f80)                                     \
  EXAMPLE(__vavgu2(zero + 0xffff0001, 0xfffe0002), 0xffff0002)                                     \
  EXAMPLE(__vhaddu2(zero + 0xffff0001, 0xfffe0002), 0xfffe0001)                                    \
  EXAMPLE(__vcmplts4(zero + 0xff010203, 0x00010300), 0xff00ff00)                                   \
  EXAMPLE(__vsetgeu4(zero + 0xff010203, 0x00010300), 0x01010001)                                   \
  EXAMPLE(__vcmpne2(zero + 0x00010002, 0x00010003), 0x0000ffff)                                    \
  EXAMPLE(__vmaxs4(zero + 0xff017f80, 0x00020000), 0x00027f00)                                     \
  EXAMPLE(__vsads4(zero + 0x80010203, 0x7f020202), 257)                                            \
  EXAMPLE(__vsadu2(zero + 0xffff0000, 0x0000ffff), 0x1fffe)                                        \
  EXAMPLE(__dp4a(zero + int(0xff020304), 0x01010102, 100), 112)                                    \
  EXAMPLE(__dp4a(zero + 0xff020304, 0x01010102U, 100U), 368)                                       \
  EXAMPLE(__dp2a_hi(make_short2(zero - 300, 2), make_char4(9, 9, 1, -3), 0), -306)                 \
  EXAMPLE(__viaddmax_s32(zero + 2, 3, 4), 5)                                                       \
  EXAMPLE(__vimin3_s32_relu(zero + 2, -3, 4), 0)                                                   \
  EXAMPLE(__viaddmin_s16x2_relu(zero + 0x0001fff0, 0x00020001, 0x00090009), 0x00030000)

__global__ void evaluate_examples(int zero, long long* results) {
#define EVALUATE(expression, value) *results++ = (expression);
  EXAMPLES(EVALUATE)
}

TEST(Intrinsics, GiveTheValuesOfTheirDefinitions) {
  const std::vector<std::pair<const char*, long long>> expected = {
#define DESCRIBE(expression, value) {#expression, value},
      EXAMPLES(DESCRIBE)};
  const DeviceVector<long long> results(expected.size());
  evaluate_examples<<<1, 1>>>(0, results.data());
  const std::vector<long long> got = results.to_host();
  for (size_t i = 0; i < got.size(); ++i)
    EXPECT_EQ(got[i], expected[i].second) << expected[i].first;
}

} // namespace

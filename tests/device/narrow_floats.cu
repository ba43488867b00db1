// Half, bfloat16 and fp8, against a search through every value that each format has.
#include "device/elementwise.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace {

/// A format's numbers from zero upwards, in the order of their codes.
class Format {
public:
  /// `count` codes are finite. The one after them stands for overflow.
  Format(int fraction_bits, int bias, unsigned count, unsigned sign) : sign_(sign) {
    for (unsigned code = 0; code <= count; ++code) {
      const int exponent = code >> fraction_bits, one = 1 << fraction_bits;
      values_.push_back(std::ldexp(code % one + (exponent == 0 ? 0 : one),
                                   std::max(exponent, 1) - bias - fraction_bits));
    }
  }

  unsigned count() const { return values_.size() - 1; }
  double value(unsigned code) const {
    return code & sign_ ? -values_[code - sign_] : values_[code];
  }

  unsigned nearest(double x) const {
    const unsigned above = first_from(std::abs(x));
    const double middle = above == 0 ? 0 : (values_[above - 1] + values_[above]) / 2;
    const bool goes_down = std::abs(x) < middle || (std::abs(x) == middle && above % 2 == 1);
    return (above - goes_down) | (std::signbit(x) ? sign_ : 0);
  }

  unsigned towards_zero(double x) const {
    const unsigned above = first_from(std::abs(x));
    return (above - (values_[above] != std::abs(x) || above == count())) |
           (std::signbit(x) ? sign_ : 0);
  }

  /// Each value and each tie, with the floats on either side.
  std::vector<float> hard_cases() const {
    std::vector<float> cases;
    for (unsigned code = 0; code < count(); ++code)
      for (const float x : {float(values_[code]), float((values_[code] + values_[code + 1]) / 2)})
        cases.insert(cases.end(), {x, -x, std::nextafter(x, 0.F), std::nextafter(x, INFINITY)});
    return cases;
  }

private:
  unsigned first_from(double x) const {
    return std::lower_bound(values_.begin(), values_.end() - 1, x) - values_.begin();
  }

  std::vector<double> values_;
  unsigned sign_;
};

const Format half_format(10, 15, 0x7c00, 0x8000), bfloat_format(7, 127, 0x7f80, 0x8000);
const Format e4m3_format(3, 7, 0x7f, 0x80), e5m2_format(2, 15, 0x7c, 0x80);

/// On both the device and the host.
template <class Convert, class Expect>
void check_conversion(const Format& format, Convert convert, Expect expect) {
  const std::vector<float> cases = format.hard_cases();
  const auto got = on_device<unsigned>(convert, cases);
  for (size_t i = 0; i < cases.size(); ++i) {
    ASSERT_EQ(got[i], expect(cases[i])) << std::hexfloat << cases[i];
    ASSERT_EQ(convert(cases[i]), got[i]) << std::hexfloat << cases[i];
  }
}

#define CHECK_CONVERSION(format, conversion, expected)                                             \
  check_conversion(                                                                                \
      format, [] __host__ __device__(float x) -> unsigned { return conversion; },                  \
      [](float x) { return expected; })

TEST(NarrowFloats, ConversionsRoundAsTheyAreAsked) {
  CHECK_CONVERSION(half_format, __half_as_ushort(__float2half_rn(x)), half_format.nearest(x));
  CHECK_CONVERSION(half_format, __half_as_ushort(__float2half_rz(x)), half_format.towards_zero(x));
  CHECK_CONVERSION(bfloat_format, __bfloat16_as_ushort(__float2bfloat16_rn(x)),
                   bfloat_format.nearest(x));
  CHECK_CONVERSION(bfloat_format, __bfloat16_as_ushort(__float2bfloat16_rz(x)),
                   bfloat_format.towards_zero(x));
}

TEST(NarrowFloats, ADoubleIsRoundedOnlyOnce) {
  CHECK_CONVERSION(half_format, __half_as_ushort(__double2half(x * (1 + 0x1p-40))),
                   half_format.nearest(x * (1 + 0x1p-40)));
}

TEST(NarrowFloats, EightBitFormatsSaturate) {
  CHECK_CONVERSION(e4m3_format, __nv_fp8_e4m3(x).__x,
                   e4m3_format.nearest(std::clamp(x, -448.F, 448.F)));
  CHECK_CONVERSION(e5m2_format, __nv_fp8_e5m2(x).__x,
                   e5m2_format.nearest(std::clamp(x, -57344.F, 57344.F)));
}

template <class Narrow>
void check_arithmetic(const Format& format, unsigned first, unsigned codes) {
  std::mt19937 random(1);
  std::vector<unsigned short> a(5000), b(a), c(a);
  for (auto* each : {&a, &b, &c})
    std::generate(each->begin(), each->end(),
                  [&] { return (first + random() % codes) | (random() & 0x8000); });
  const auto compute = [] __device__(unsigned short i, unsigned short j, unsigned short k) {
    const auto x = __builtin_bit_cast(Narrow, i), y = __builtin_bit_cast(Narrow, j);
    const Narrow results[] = {x + y, x * y, x / y, __hfma(x, y, __builtin_bit_cast(Narrow, k))};
    return __builtin_bit_cast(ushort4, results);
  };
  const auto got = on_device<ushort4>(compute, a, b, c);
  for (size_t i = 0; i < got.size(); ++i) {
    const double x = format.value(a[i]), y = format.value(b[i]);
    ASSERT_EQ(got[i].x, format.nearest(x + y)) << x << " + " << y;
    ASSERT_EQ(got[i].y, format.nearest(x * y)) << x << " * " << y;
    ASSERT_EQ(got[i].z, format.nearest(x / y)) << x << " / " << y;
    ASSERT_EQ(got[i].w, format.nearest(x * y + format.value(c[i]))) << "fma of " << x << ", " << y;
  }
}

TEST(NarrowFloats, ArithmeticIsCorrectlyRounded) {
  // The exponents are close enough for double to hold x * y + z exactly.
  check_arithmetic<__half>(half_format, 0x2000, 0x3c00);
  check_arithmetic<__nv_bfloat16>(bfloat_format, 0x3a80, 0xa00);
}

__global__ void count_in_halves(__half* counts) { atomicAdd(counts + threadIdx.x % 3, __half(1)); }

TEST(NarrowFloats, AnAtomicSparesTheOtherHalfOfItsWord) {
  const DeviceVector<unsigned short> counts(4);
  count_in_halves<<<2, 96>>>(reinterpret_cast<__half*>(counts.data()));
  EXPECT_EQ(counts.to_host(), std::vector<unsigned short>({0x5400, 0x5400, 0x5400, 0}));
}

} // namespace

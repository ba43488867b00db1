// Sizes that are too slow for any device but the CPU.
#include "common.h"

namespace {

TEST(Huge, BytesAreCountedBeyond31Bits) {
  constexpr Index count = (Index{1} << 31) + 5;
  Array ones = xp::ones(count, xp::uint8).eval();
  EXPECT_EQ(sum(ones).item<Index>(), 2'147'483'653);
  ones(-2) = 7;
  EXPECT_EQ(argmax(ones).item<Index>(), count - 2);
}

TEST(Huge, SumsOfFloatsStayAccurate) {
  EXPECT_NEAR(sum(xp::ones(100'000'000, xp::float32).eval()).item<double>(), 1e8, 100);
  constexpr double tenths = 1e9 * double{0.1F};
  EXPECT_NEAR(sum(xp::full(1'000'000'000, 0.1, xp::float32)).item<double>(), tenths, 3e-6 * tenths);
  EXPECT_NEAR(sum(xp::full({500'000'000, 2}, 0.1, xp::float32), {.axis = 0})(1).item<double>(),
              tenths / 2, 3e-6 * tenths);
}

} // namespace

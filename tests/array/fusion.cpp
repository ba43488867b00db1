// How many kernels and allocations expressions take.
#include "common.h"

namespace {

TEST(Fusion, ANewArrayTakesOneKernel) {
  const Array a = xp::asarray({1, 2, 3});
  const Array doubled = 2 * a;
  EXPECT_EQ(cost_of([&] { doubled.eval(); }).launches, 1);
  EXPECT_EQ(doubled.device(), a.device());
  EXPECT_VALUES(doubled, {2, 4, 6});
}

TEST(Fusion, SoftmaxIsOneKernelAndAllocatesOnlyItsOutput) {
  const Array m = noise({64, 1000});
  const Array e = exp(m - max(m, {.axis = 1, .keep = true}));
  const Array p = e / sum(e, {.axis = 1, .keep = true});
  const std::vector<std::string> kernels = explain(p);
  ASSERT_EQ(kernels.size(), 1);
  EXPECT_PRED_FORMAT2(testing::IsSubstring,
                      "max, subtract, exp, sum, divide; reads 1, writes float32(64, 1000)",
                      kernels[0]);
  const xp::Usage cost = cost_of([&] { p.eval(); });
  EXPECT_EQ(cost.launches, 1);
  EXPECT_EQ(cost.allocations, 1);
  EXPECT_NEAR(sum(p(5)).item<double>(), 1, 1e-6);
  EXPECT_TRUE(explain(p).empty());
}

TEST(Fusion, GoesThroughViewsBroadcastsAndNestedReductions) {
  const Array points = noise({2000, 5});
  const Array centres = points(slice(0, 40));
  const Array nearest =
      argmin(sum(square(points(whole, newaxis) - centres), {.axis = 2}), {.axis = 1});
  EXPECT_EQ(cost_of([&] { nearest.eval(); }).allocations, 1);
  EXPECT_TRUE(all(nearest(slice(0, 40)) == xp::arange(40)));
  EXPECT_EQ(explain(flip(reshape(points * 2, {100, 100}).T()) + 1).size(), 1);
}

TEST(Fusion, TransposedReadsAreTiled) {
  const Array m = astype(reshape(xp::arange(70 * 70), {70, 70}), xp::int32).eval();
  const Array sum = m + m.T();
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "transpose", explain(sum).at(0));
  const std::vector<int> found = sum.to_vector<int>();
  for (int at = 0; at < 70 * 70; ++at)
    ASSERT_EQ(found[at], 71 * (at / 70 + at % 70));
}

TEST(Fusion, CommonSubexpressionsAreComputedOnce) {
  const Array m = noise({500, 200});
  const auto totals = [&] { return cumulative_sum(m * 2, {.axis = 1}); };
  EXPECT_EQ(explain(totals() + totals()).size(), explain(totals()).size() + 1);
  EXPECT_EQ(explain(cumulative_sum(m * 3, {.axis = 1}) + totals()).size(),
            2 * explain(totals()).size() + 1);
}

TEST(Fusion, OutputsOfOneShapeShareAKernel) {
  const Array a = xp::asarray({1, 2, 3});
  const Array twice = a * 2;
  const Array other = twice > 3;
  EXPECT_EQ(cost_of([&] { xp::eval({twice, other}); }).launches, 1);
  EXPECT_VALUES(twice, {2, 4, 6});
  EXPECT_VALUES(other, {0, 1, 1});
}

TEST(Fusion, ChangingSizesAndScalarsCompileOnce) {
  const xp::Usage cost = cost_of([] {
    for (int count = 2; count < 3000; count += 97)
      ASSERT_EQ((xp::arange(count) * (count + 7) - 3).to_vector<Index>().back(),
                (count - 1) * (count + 7) - 3);
  });
  EXPECT_EQ(cost.kernels, 1);
}

TEST(Fusion, CanBeTurnedOff) {
  const Array a = xp::asarray({1, 2, 3});
  xp::set_fusion(false);
  EXPECT_EQ(cost_of([&] { EXPECT_VALUES((a + 1) * a - 2, {0, 4, 10}); }).launches, 4);
  xp::set_fusion(true);
}

TEST(Growth, AThousandAdditionsOfARow) {
  Array x = xp::zeros({3, 4});
  const Array y = xp::ones({3, 4}).eval();
  for (int step = 0; step < 1000; ++step)
    x += y(0);
  EXPECT_EQ(values_of(x), std::vector(12, 1000.0));
}

TEST(Growth, AMillionStepsTakeFewKernelsAndLittleMemory) {
  Array a = xp::zeros(8, xp::int32);
  const std::uint64_t before = xp::usage().bytes;
  const int steps = xp::Device::current().kind() == "cpu" ? 1'000'000 : 20'000;
  const xp::Usage cost = cost_of([&] {
    for (int step = 0; step < steps; ++step)
      a = a + 1;
  });
  EXPECT_LE(cost.kernels, 2);
  EXPECT_LE(cost.launches, steps / 50);
  EXPECT_LE(xp::usage().bytes, before + 512);
  EXPECT_EQ(a.to_vector<int>(), std::vector(8, steps));
}

TEST(Growth, ALoopThatLooksAtItsResultSettlesOnFewKernels) {
  Array x = xp::asarray({1.0, 100.0});
  int rounds = 0;
  const xp::Usage cost = cost_of([&] {
    for (; max(abs(x - 2)) > 1e-9; ++rounds)
      x = x + (2 - x) * 0.1;
  });
  EXPECT_EQ(rounds, 241); // 98 * 0.9^241 is the first below 1e-9.
  EXPECT_LE(cost.kernels, 5);
}

TEST(Growth, AStencilIsNotExpandedIntoItself) {
  Array row = xp::arange(100).eval();
  for (int step = 0; step < 40; ++step)
    row = row(slice(1, {})) + row(slice({}, -1));
  EXPECT_EQ(row(0).item<Index>(), Index{20} << 40);
}

TEST(Memory, ADeadInputBecomesTheOutput) {
  Array a = xp::asarray({1, 2, 3});
  a = a * 2 + 1;
  EXPECT_EQ(cost_of([&] { a.eval(); }).allocations, 0);
  a = flip(a) + a;
  EXPECT_EQ(cost_of([&] { a.eval(); }).allocations, 1);
  EXPECT_VALUES(a, {10, 10, 10});
}

TEST(Memory, AnAssignmentToAnUnsharedArrayCopiesNothing) {
  Array a = xp::zeros({100, 100}).eval();
  EXPECT_EQ(cost_of([&] { a(3, slice(5, 9)) = 1; }).allocations, 0);
  const std::uint64_t pooled = (xp::release_memory(), xp::usage().pooled_bytes);
  a(4) = a(3) + 1;
  EXPECT_LE(xp::usage().pooled_bytes, pooled + 1024);
  EXPECT_EQ(sum(a).item<int>(), 108);
}

TEST(Memory, ThePoolIsReusedAndReleased) {
  xp::release_memory();
  for (int round = 0; round < 10; ++round)
    xp::ones(1024, xp::float32).eval();
  EXPECT_EQ(xp::usage().pooled_bytes, 4096);
  xp::release_memory();
  EXPECT_EQ(xp::usage().pooled_bytes, 0);
}

} // namespace

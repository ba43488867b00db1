// Arrays as values, and their mistakes.
#include "common.h"

#include <sstream>
#include <thread>

namespace {

TEST(Values, AShrunkViewIsWrittenWithoutChangingItsSource) {
  Array b = broadcast_to(xp::arange(5)(whole, newaxis), {5, 5}).eval();
  const Array handle = b;
  b = b(slice(0, 4));
  b(0, 0) = 1234;
  EXPECT_EQ(b.shape(), xp::Shape(4, 5));
  EXPECT_VALUES(b, {1234, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3});
  EXPECT_EQ(handle(0, 0).item<int>(), 0);
}

TEST(Values, AnOffsetViewIsReshapedAndSliced) {
  for (const Array& all : {xp::arange(13), Array(xp::arange(13).eval())})
    EXPECT_VALUES(reshape(all(slice(1, {})), {3, 4})(slice(0, 2), slice(0, 2)), {1, 2, 5, 6});
}

TEST(Values, AssignmentLeavesWhatWasComputedLazily) {
  Array a = xp::asarray({1, 2, 3});
  const Array doubled = a * 2;
  const Array tail = a(slice(1, {}));
  a(1) = 10;
  a += 1;
  EXPECT_VALUES(doubled, {2, 4, 6});
  EXPECT_VALUES(tail, {2, 3});
  EXPECT_VALUES(a, {2, 11, 4});
}

TEST(Values, AnArrayIsAssignedFromItself) {
  Array a = xp::asarray({1, 2, 3, 4});
  a(slice(1, {})) = a(slice({}, -1));
  EXPECT_VALUES(a, {1, 1, 2, 3});
  a(whole) = flip(a);
  EXPECT_VALUES(a, {3, 2, 1, 1});
  a(a > 1) *= 10;
  EXPECT_VALUES(a, {30, 20, 1, 1});
}

TEST(Values, ANamedSelectionIsAnArrayOfItsOwn) {
  Array a = xp::asarray({1, 2, 3});
  auto first = a(0);
  first += 5;
  first = first * 2;
  EXPECT_VALUES(first, {12});
  EXPECT_VALUES(a, {1, 2, 3});
}

TEST(Values, HalvesHaveTheirOwnMaths) {
  const auto half = [](double value) { return xp::asarray(value, xp::float16); };
  EXPECT_EQ(pow(half(2.25), half(0.5)).dtype(), xp::float16);
  EXPECT_VALUES(pow(half(2.25), half(0.5)), {1.5});
  EXPECT_VALUES(atan2(half(1), half(1)), {0.78515625});
  EXPECT_VALUES(hypot(half(3), half(4)), {5});
  EXPECT_VALUES(sum(xp::ones(4096, xp::bfloat16)), {4096});
}

TEST(Values, FramesAreWidenedBeforeTheyAreSubtracted) {
  const Array a = astype(xp::asarray({10, 200, 50}, xp::uint8), xp::int32);
  const Array b = astype(xp::asarray({200, 10, 52}, xp::uint8), xp::int32);
  EXPECT_EQ((abs(a - b) > 20).to_vector<bool>(), std::vector({true, true, false}));
  EXPECT_EQ(count_nonzero(abs(a - b) > 20).item<int>(), 2);
}

TEST(Values, AnyRankIsFine) {
  const Array x = reshape(xp::arange(4096), std::vector<Index>(12, 2));
  EXPECT_EQ(sum(x.T() * x).item<Index>(),
            17'196'647'424); // Each number times that with its bits reversed.
  EXPECT_EQ(sum(xp::ones(std::vector<Index>(100, 1))).item<int>(), 1);
}

TEST(Values, TypesDescribeThemselves) {
  EXPECT_EQ(finfo(xp::complex64).max, std::numeric_limits<float>::max());
  EXPECT_EQ(finfo(xp::float64).smallest_normal, std::numeric_limits<double>::min());
  EXPECT_EQ(finfo(xp::float16).max, 65504);
  EXPECT_EQ(finfo(xp::bfloat16).eps, 1.0 / 128);
  EXPECT_EQ(iinfo(xp::int8).min, -128);
  EXPECT_EQ(result_type(xp::bfloat16, xp::float16), xp::float32);
  EXPECT_EQ(result_type(xp::bfloat16, xp::uint8), xp::bfloat16);
  EXPECT_EQ(xp::result_type({xp::zeros(1, xp::float32), 2.5}), xp::float32);
  EXPECT_TRUE(isdtype(xp::uint8, "integral") && can_cast(xp::uint8, xp::int16));
  EXPECT_FALSE(can_cast(xp::int32, xp::float32));
}

TEST(Values, ArraysArePrinted) {
  EXPECT_EQ(to_string(xp::asarray({{1.5, -2.0}, {0.1, 4.0}}, xp::float16)),
            "[[1.5  -2]\n [0.1   4]]");
  EXPECT_EQ(to_string(xp::arange(Index{1} << 40) > 1), "[false false  true ...  true  true  true]");
  EXPECT_EQ(to_string(xp::asarray(std::complex(1.0, -2.0))), "1-2j");
  std::ostringstream text;
  text << xp::zeros({0, 3}) << xp::Shape(3) << xp::int8;
  EXPECT_EQ(text.str(), "[](3,)int8");
}

TEST(Values, MayBeMadeOfNoRows) {
  EXPECT_EQ(xp::asarray(std::initializer_list<std::initializer_list<float>>()).shape(),
            xp::Shape(0, 0));
}

TEST(Values, OfAnUnsignedSparseMatrixWrapWhenNegated) {
  EXPECT_VALUES((-xp::sparse::from_dense(xp::asarray({{0, 3}}, xp::uint8))).to_dense(), {0, 253});
}

TEST(Mistakes, AreThrownAtTheirLineWithBothShapes) {
  const Array a = xp::zeros({2, 3});
  const heddle::Error error = error_of([&] { return a + xp::zeros(4); });
  EXPECT_EQ(error.line(), __LINE__ - 1);
  EXPECT_EQ(error.file(), __FILE__);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "add: the shapes (2, 3) and (4,)", error.what());
  EXPECT_EQ(error_of([&] { return a(0, 3); }).line(), __LINE__);
  EXPECT_EQ(error_of([&] { return xp::std(a, {.axis = 2}); }).line(), __LINE__);
}

TEST(Mistakes, NameTheirCause) {
  Array a = xp::zeros({2, 3}, xp::uint8);
  EXPECT_REFUSED("(2, 3) cannot become (4, -1)", reshape(a, {4, -1}));
  EXPECT_REFUSED("(2, 3) and (2, 3) cannot be multiplied", matmul(a, a));
  EXPECT_REFUSED("(3, 2) and (2, 3) cannot be joined", xp::concat({a.T(), a}));
  EXPECT_REFUSED("(2,) cannot be broadcast to (3,)", a(0) = xp::zeros(2));
  EXPECT_REFUSED("index 7 is outside axis 1, whose extent is 3", a(whole, xp::asarray({0, 7})));
  EXPECT_REFUSED("mask of shape (3,)", a(xp::zeros(3, xp::bool_)));
  EXPECT_REFUSED("needs integers, not float64", a(xp::zeros(1)));
  EXPECT_REFUSED("is outside axis 0", a(std::size_t{0} - 1));
  EXPECT_REFUSED("axis", sum(a, {.axis = 1L << 32}));
  EXPECT_REFUSED("too few axes", a(0, 0, 0));
  EXPECT_REFUSED("300 does not fit uint8", a + 300);
  EXPECT_REFUSED("float64 cannot replace uint8", a *= 0.5);
  EXPECT_REFUSED("needs integers or bools, not float64", xp::zeros(1) & 1);
  EXPECT_REFUSED("imaginary part", astype(xp::zeros(1, xp::complex64), xp::float32));
  EXPECT_REFUSED("no elements to choose from", max(xp::zeros({0, 2}), {.axis = 0}));
  EXPECT_REFUSED("has 6 elements, not 1", a.item<int>());
  EXPECT_REFUSED("negative extent", xp::zeros({2, -1}));
  EXPECT_REFUSED("more than 2^58", xp::zeros({1LL << 40, 1LL << 40}));
  EXPECT_REFUSED("has no value", Array() + 1);
  EXPECT_VALUES(a, {0, 0, 0, 0, 0, 0});
}

TEST(Threads, ShareALazyArrayAndSurviveRunningOutOfMemory) {
  const std::uint64_t before = xp::usage().bytes;
  {
    const Array ones = xp::zeros(100, xp::int32) + 1;
    std::vector<std::jthread> threads;
    for (int number = 0; number < 16; ++number)
      threads.emplace_back([&, number] {
        EXPECT_EQ((ones + number).to_vector<int>(), std::vector(100, 1 + number));
        EXPECT_EQ(error_of([] { xp::ones(Index{1} << 45).eval(); }).kind(),
                  heddle::Error::Kind::OutOfMemory);
        EXPECT_EQ(sum(ones * number).item<int>(), 100 * number);
      });
  }
  EXPECT_EQ(xp::usage().bytes, before);
}

TEST(Random, HasTheRightMoments) {
  xp::Generator generator(7);
  for (const xp::Dtype type :
       {xp::float16, xp::bfloat16, xp::float32, xp::float64, xp::complex64}) {
    const Array uniform = real(generator.uniform(40'000, type));
    EXPECT_TRUE(all((uniform >= 0) & (uniform < 1)));
    EXPECT_NEAR(mean(uniform).item<double>(), 0.5, 0.01);
    const Array normal = generator.normal(40'000, type);
    EXPECT_NEAR(abs(mean(normal)).item<double>(), 0, 0.02);
    EXPECT_NEAR(var(normal).item<double>(), 1, 0.03);
  }
  EXPECT_VALUES(unique_values(generator.integers(-2, 2, 200, xp::int8)), {-2, -1, 0, 1});
  EXPECT_VALUES(sort(generator.permutation(5)), {0, 1, 2, 3, 4});
}

} // namespace

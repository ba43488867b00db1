#include "common.h"

#include <numeric>

namespace {

using Ints = std::vector<int>;

/// How often a loop visits each of the indices 0 to 9.
template <class Range> Ints visits(Range indices, const heddle::Options& options = {}) {
  Buffer<int> counts(10);
  forall(indices, [to = counts.view()](int i) { heddle::atomic_add(to[i], 1); }, options);
  return counts.to_vector();
}

TEST(Loops, VisitEachIndexOfARangeOnce) {
  EXPECT_EQ(visits(range(4)), Ints({1, 1, 1, 1, 0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(visits(range(7, 9)), Ints({0, 0, 0, 0, 0, 0, 0, 1, 1, 0}));
  EXPECT_EQ(visits(range(1, 10, 4)), Ints({0, 1, 0, 0, 0, 1, 0, 0, 0, 1}));
  EXPECT_EQ(visits(range(8, 2, -3)), Ints({0, 0, 0, 0, 0, 1, 0, 0, 1, 0}));
  EXPECT_EQ(visits(range(10).shrink(2).by(5)), Ints({0, 0, 1, 0, 0, 0, 0, 1, 0, 0}));
}

TEST(Loops, DoNothingForEmptyRanges) {
  for (const auto indices : {range(0), range(-3), range(5, 5), range(5, 2), range(3).shrink(2)})
    EXPECT_EQ(visits(indices), Ints(10));
  EXPECT_EQ(visits(range(2, 8, -1)), Ints(10));
  forall(range(4) * range(0), [](int, int) { std::abort(); });
  EXPECT_NO_THROW(heddle::wait());
}

TEST(Loops, CoverShapesThatFitNoBlock) {
  for (const heddle::Shape<3> shape : {heddle::Shape(1, 1, 1),
                                       {1, 1, 70001},
                                       {3, 5, 7},
                                       {1, 70001, 1},
                                       {70001, 1, 2},
                                       {2, 33, 1025}}) {
    Buffer<int, 3> cells(shape);
    forall(shape, [to = cells.view()](int z, int y, int x) {
      to(z, y, x) += (z * to.extent(1) + y) * to.extent(2) + x;
    });
    Ints expected(shape.size());
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(cells.to_vector(), expected) << shape.text();
  }
}

TEST(Loops, TakeMoreRowsThanOneGridHas) {
  Buffer<char, 2> cells({70001, 2});
  forall(cells.indices(), [to = cells.view()](int y, int x) { to(y, x) += y % 100; }, {.grain = 2});
  const std::vector<char> values = cells.to_vector();
  for (std::size_t cell = 0; cell < values.size(); ++cell)
    ASSERT_EQ(values[cell], cell / 2 % 100);
}

TEST(Loops, HaveIndicesOf64Bits) {
  constexpr Index far = Index{1} << 40;
  Buffer<Index, 2> seen({2, 3});
  forall(range(-far, far + 1, 2 * far) * range(far, far + 3),
         [to = seen.view()](Index y, auto x) { to(y > 0, x - far) = y + x; });
  EXPECT_EQ(seen.to_vector(), std::vector<Index>({0, 1, 2, 2 * far, 2 * far + 1, 2 * far + 2}));
}

TEST(Loops, RefuseAnIndexThatTheBodyCannotTake) {
  const heddle::Error error = error_of([] { forall(Index{1} << 32, [](int) {}); });
  EXPECT_EQ(error.line(), __LINE__ - 1);
  EXPECT_EQ(error.file(), __FILE__);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "4294967295 does not fit", error.what());
  EXPECT_REFUSED("-1 does not fit", forall(range(-1, 1), [](std::size_t) {}));
  EXPECT_REFUSED("step", range(0, 5, 0));
}

TEST(Loops, TakeAnyGrainAndNumberOfWorkers) {
  for (const unsigned grain : {1, 3, 5000})
    EXPECT_EQ(visits(range(10), {.workers = 2, .grain = grain}), Ints(10, 1));
}

TEST(Loops, ReduceWhatTheirBodiesGive) {
  Buffer<int, 3> calls({3, 50, 70});
  const Index total = heddle::reduce(calls.indices(), Index{1000}, std::plus(),
                                     [calls = calls.view()](int z, int y, int x) {
                                       ++calls(z, y, x);
                                       return z * y * x;
                                     });
  EXPECT_EQ(total, 1000 + 3 * (49 * 50 / 2) * (69 * 70 / 2));
  EXPECT_EQ(calls.to_vector(), Ints(calls.size(), 1));
  EXPECT_EQ(heddle::reduce(range(9, 0, -2), 1, std::multiplies(), [](int i) { return i; }), 945);
}

TEST(Loops, HaveAtomics) {
  Buffer<int> words{0, 0, 99, -1, -1, 0, 0, 7, 0};
  Buffer<double> sum(1);
  forall(range(1, 9), [to = words.view(), sum = sum.view()](int i) {
    heddle::atomic_add(to[0], i);
    heddle::atomic_sub(to[1], i);
    heddle::atomic_min(to[2], i);
    heddle::atomic_max(to[3], i);
    heddle::atomic_and(to[4], ~i);
    heddle::atomic_or(to[5], i);
    heddle::atomic_xor(to[6], i);
    heddle::fence();
    if (heddle::atomic_compare_exchange(to[7], 7, 3) == 7)
      heddle::atomic_exchange(to[8], heddle::atomic_load(to[7]));
    heddle::atomic_add(sum[0], 0.5);
  });
  EXPECT_EQ(words.to_vector(), Ints({36, -36, 1, 8, -16, 15, 8, 3, 3}));
  EXPECT_EQ(sum.to_vector()[0], 4);
}

} // namespace

// Each algorithm against the standard library's.
#include "common.h"

#include <bit>
#include <climits>
#include <numeric>

namespace {

using Ints = std::vector<int>;

constexpr Index sizes[] = {0, 1, 31, 33, 4096, 4097, 140'003};

Ints first_of(const Buffer<int>& buffer, Index count) {
  Ints values = buffer.to_vector();
  values.resize(count);
  return values;
}

/// x -> a x + b. Composing these is associative, but not commutative.
using Line = std::array<unsigned, 2>;
constexpr auto compose = [](Line first, Line second) {
  return Line{first[0] * second[0], first[1] * second[0] + second[1]};
};

TEST(Algorithms, FillAndTransform) {
  const Buffer<int, 2> grid({2, 2}), sevens({2, 2});
  heddle::fill(sevens, 7);
  heddle::tabulate(grid, [](int position) { return position; });
  heddle::transform(grid, sevens, grid, std::multiplies());
  heddle::transform(grid, grid, std::negate());
  EXPECT_EQ(grid.to_vector(), Ints({0, -7, -14, -21}));
}

TEST(Algorithms, Reduce) {
  for (const Index size : sizes) {
    const Ints values = random_values<int>(size, 1, INT_MAX);
    const Buffer input(values);
    EXPECT_EQ(heddle::reduce(input, Index{5}),
              std::accumulate(values.begin(), values.end(), Index{5}))
        << size;
    const auto least = [](int left, int right) { return std::min(left, right); };
    EXPECT_EQ(heddle::reduce(input, INT_MAX, least),
              std::accumulate(values.begin(), values.end(), INT_MAX, least));
  }
}

TEST(Algorithms, ReduceRowsOfAnyLength) {
  for (const heddle::Shape<2> shape : {heddle::Shape(30001, 3), {700, 45}, {3, 30001}}) {
    const Ints values = random_values<int>(shape.size(), -99, 99);
    EXPECT_EQ(heddle::reduce(Buffer<int, 2>(shape, values), 0),
              std::accumulate(values.begin(), values.end(), 0));
  }
}

TEST(Algorithms, ReduceOverACountOrAShapeAsLoopsDo) {
  EXPECT_EQ(heddle::reduce(5, 100, std::plus(), [](int i) { return i; }), 110);
  EXPECT_EQ(
      heddle::reduce(heddle::Shape<2>{2, 3}, 0, std::plus(), [](int y, int x) { return y * x; }),
      3);
}

TEST(Algorithms, SumFloatsAccuratelyAndAlikeOnEveryDevice) {
  const Buffer<float> values(300'001);
  heddle::fill_uniform(values, 1);
  const std::vector host = values.to_vector();
  const float sum = heddle::reduce(values, 0.0F);
  EXPECT_NEAR(sum, std::accumulate(host.begin(), host.end(), 0.0), 0.05);
  const Buffer<float> running(values.shape());
  heddle::inclusive_scan(values, running);
  for (const heddle::Device device : heddle::Device::all()) {
    const Buffer<float> there = values.clone({.device = device});
    EXPECT_EQ(heddle::reduce(there, 0.0F), sum);
    heddle::inclusive_scan(there, there);
    EXPECT_EQ(there.to_vector(), running.to_vector());
  }
}

TEST(Algorithms, ScanInOrderAndInPlace) {
  for (const Index size : sizes) {
    std::vector<Line> lines, expected(size);
    for (const unsigned value : random_values<unsigned>(size, 0, 999))
      lines.push_back({2 * value + 1, value});
    const Buffer<Line> input(lines), output(size);
    heddle::inclusive_scan(input, output, compose);
    std::partial_sum(lines.begin(), lines.end(), expected.begin(), compose);
    EXPECT_TRUE(output.to_vector() == expected) << size;
    heddle::exclusive_scan(input, input, {3, 4}, compose);
    std::exclusive_scan(lines.begin(), lines.end(), expected.begin(), Line{3, 4}, compose);
    EXPECT_TRUE(input.to_vector() == expected) << size;
  }
}

TEST(Algorithms, ReduceSegments) {
  for (const int longest : {4, 300}) {
    Ints offsets = random_values<int>(200, 0, longest), expected;
    offsets[7] = 0;
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    const Ints values = random_values<int>(offsets.back(), -99, 99);
    for (int segment = 0; segment < 199; ++segment)
      expected.push_back(std::accumulate(values.begin() + offsets[segment],
                                         values.begin() + offsets[segment + 1], 1000));
    const Buffer<int> sums(199);
    heddle::segmented_reduce(Buffer(values), Buffer(offsets), sums, 1000);
    EXPECT_EQ(sums.to_vector(), expected);
  }
}

TEST(Algorithms, SelectPartitionAndUnique) {
  const auto is_small = [](int value) { return value < 2; };
  for (const Index size : sizes) {
    const Ints values = random_values<int>(size, 0, 4);
    const Buffer<int> input(values), output(size);
    Ints expected = values;
    const Index small =
        std::stable_partition(expected.begin(), expected.end(), is_small) - expected.begin();
    EXPECT_EQ(heddle::partition(input, output, is_small), small);
    EXPECT_EQ(output.to_vector(), expected);

    heddle::fill(output, -1);
    std::fill(expected.begin() + small, expected.end(), -1);
    EXPECT_EQ(heddle::select(input, output, is_small), small);
    EXPECT_EQ(output.to_vector(), expected);

    expected = values;
    expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
    EXPECT_EQ(first_of(output, heddle::unique(input, output)), expected);
  }
  const Buffer<int> zeros(3);
  EXPECT_REFUSED("needs 3 elements, but has 2", heddle::select(zeros, Buffer<int>(2), is_small));
  EXPECT_REFUSED("overlap", heddle::select(zeros, zeros, is_small));
}

template <class Key, class Less> void expect_stable_sort(const std::vector<Key>& keys, Less less) {
  Ints order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  const Buffer sorted(keys);
  const Buffer values(order);
  heddle::stable_sort_by_key(sorted, values, less);
  std::ranges::stable_sort(order, less, [&](int index) { return keys[index]; });
  EXPECT_EQ(values.to_vector(), order) << keys.size();
  EXPECT_TRUE(std::ranges::is_sorted(sorted.to_vector(), less));
}

TEST(Algorithms, SortNumbers) {
  for (const Index size : sizes) {
    Ints values = random_values<int>(size, INT_MIN, INT_MAX);
    const Buffer keys(values);
    heddle::sort(keys);
    std::ranges::sort(values);
    EXPECT_EQ(keys.to_vector(), values);
  }
}

TEST(Algorithms, SortStablyByKey) {
  std::vector reals = random_values<double>(5000, -9, 9);
  reals[10] = reals[4000] = -0.0;
  reals[20] = -INFINITY;
  expect_stable_sort(reals, std::greater());
  expect_stable_sort(random_values<signed char>(5000, -128, 127), std::less());
  for (const Index size : sizes)
    expect_stable_sort(random_values<int>(size, 0, 999),
                       [](int left, int right) { return left % 10 < right % 10; });
}

TEST(Algorithms, CountInBins) {
  for (const Index size : sizes)
    for (const int bins : {7, 10'000}) {
      const Ints values = random_values<int>(size, -5, bins + 5);
      Ints expected(bins);
      for (const int value : values)
        if (value >= 0 && value < bins)
          ++expected[value];
      const Buffer<int> counts(Ints(bins, 99));
      heddle::histogram(Buffer(values), counts, std::identity());
      EXPECT_EQ(counts.to_vector(), expected);
    }
}

TEST(Algorithms, CountInEvenBins) {
  const Buffer<int> counts(3);
  heddle::histogram(Buffer<float>{-1, 0, 0.9F, 1, 2.9999998F, 3, NAN}, counts, 0, 3);
  EXPECT_EQ(counts.to_vector(), Ints({2, 1, 1}));
  heddle::histogram(Buffer<int>{INT_MIN, 0, 1, INT_MAX - 1, INT_MAX}, counts, INT_MIN, INT_MAX);
  EXPECT_EQ(counts.to_vector(), Ints({1, 2, 1}));
}

TEST(Algorithms, Search) {
  const Buffer<int> sorted{1, 3, 3, 3, 8}, needles{0, 1, 3, 4, 8, 9}, positions(6);
  heddle::lower_bound(sorted, needles, positions);
  EXPECT_EQ(positions.to_vector(), Ints({0, 0, 1, 4, 4, 5}));
  heddle::upper_bound(sorted, needles, positions);
  EXPECT_EQ(positions.to_vector(), Ints({0, 1, 4, 4, 5, 5}));
  heddle::lower_bound(Buffer<int>(), needles, positions);
  EXPECT_EQ(positions.to_vector(), Ints(6));
}

} // namespace

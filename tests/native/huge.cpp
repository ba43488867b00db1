// More than 2^31 elements. It takes 4.3 GB.
#include "common.h"

namespace {

using Byte = std::uint8_t;

constexpr Index size = (Index{1} << 31) + 1001;

int element(const Buffer<Byte>& bytes, Index index) {
  std::array<Byte, 1> value{};
  heddle::copy(bytes.view().slice(range(index, index + 1)), value);
  return value[0];
}

TEST(Huge, LoopsAndAlgorithmsReachEveryElement) {
  const Buffer<Byte> bytes(size);
  forall(size, [to = bytes.view()](Index i) { to[i] += 1 + (i >> 30); });
  EXPECT_EQ(heddle::reduce(bytes, Index{0}), (Index{3} << 30) + 3 * 1001);

  const Buffer<Index> counts(4);
  heddle::histogram(bytes, counts, std::identity());
  EXPECT_EQ(counts.to_vector(), std::vector<Index>({0, 1 << 30, 1 << 30, 1001}));

  const Buffer<Index> position(1);
  heddle::lower_bound(bytes, Buffer<Byte>{3}, position);
  EXPECT_EQ(position.to_vector()[0], Index{1} << 31);

  const Buffer<Byte> threes(1001);
  EXPECT_EQ(heddle::select(bytes, threes, [](Byte value) { return value == 3; }), 1001);
  EXPECT_EQ(threes.to_vector(), std::vector<Byte>(1001, 3));

  heddle::sort(bytes, std::greater());
  EXPECT_EQ(std::vector({element(bytes, 1000), element(bytes, 1001), element(bytes, size - 1)}),
            std::vector({3, 2, 1}));

  heddle::inclusive_scan(bytes, bytes);
  EXPECT_EQ(element(bytes, size - 1), 3 * 1001 % 256);
}

} // namespace

#include "common.h"

#include <array>

namespace {

using heddle::Group;
using heddle::groups;

TEST(Groups, ShareMemoryAcrossABarrier) {
  Buffer<int> values{1, 2, 3, 4, 5, 6};
  forall(groups(2, 3).with_shared<char>(3).with_shared<double>(3),
         [values = values.view()](Group<> group, View<char> small, View<double> large) {
           small[group.thread()] = values[group.global()];
           large[group.thread()] = 10 * values[group.global()];
           group.barrier();
           values[group.global()] = small[2 - group.thread()] + large[2 - group.thread()];
         });
  EXPECT_EQ(values.to_vector(), std::vector({33, 22, 11, 66, 55, 44}));
}

TEST(Groups, TransposeTilesThatOverhangTheEdge) {
  const std::vector<int> values = random_values<int>(37 * 21, 0, 999);
  Buffer<int, 2> in({37, 21}, values), out({21, 37});
  forall(heddle::groups_covering(in.shape(), {16, 16}).with_shared<int>(heddle::Shape(16, 17)),
         [in = in.view(), out = out.view()](Group<2> group, View<int, 2> tile) {
           if (group.global(0) < in.extent(0) && group.global(1) < in.extent(1))
             tile(group.thread(0), group.thread(1)) = in(group.global(0), group.global(1));
           group.barrier();
           const Index y = group.index(1) * 16 + group.thread(0);
           const Index x = group.index(0) * 16 + group.thread(1);
           if (y < out.extent(0) && x < out.extent(1))
             out(y, x) = tile(group.thread(1), group.thread(0));
         });
  const std::vector<int> transposed = out.to_vector();
  for (int cell = 0; cell < 37 * 21; ++cell)
    ASSERT_EQ(transposed[cell % 21 * 37 + cell / 21], values[cell]);
}

TEST(Groups, HaveWarpsOfWhichTheLastMayBeShort) {
  using Results = std::array<Index, 9>;
  Buffer<Results> results(40);
  forall(groups(1, 40), [to = results.view()](Group<> group) {
    const heddle::Warp warp = group.warp();
    const Index own = group.thread();
    to[own] = {warp.size(),
               warp.shuffle(own, 1),
               warp.shuffle_down(own, 4),
               warp.shuffle_xor(own, 1),
               warp.ballot(own % 8 == 0),
               warp.inclusive_scan(own, std::plus()),
               warp.reduce(own, std::plus()),
               group.reduce(own, std::plus()),
               group.count_if(own < 35)};
  });
  EXPECT_EQ(results.to_vector()[3], Results({32, 1, 7, 2, 0x01010101, 6, 496, 780, 35}));
  EXPECT_EQ(results.to_vector()[37], Results({8, 33, 37, 36, 1, 207, 284, 780, 35}));
}

TEST(Groups, ThatNoDeviceCanRunAreRefusedByName) {
  const auto nothing = [](Group<>, auto...) {};
  EXPECT_REFUSED("1 to 1024 threads", forall(groups(1, 2000), nothing));
  EXPECT_REFUSED("1 to 1024 threads", forall(groups(1, 0), nothing));
  EXPECT_REFUSED("cannot share", groups(1, 1).with_shared<int>(-1));
  const heddle::Error error =
      error_of([&] { forall(groups(1, 1).with_shared<char>(1 << 20), nothing); });
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "shared memory", error.what());
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "groups.cpp", error.kernel());
  EXPECT_NO_THROW(forall(groups(0, 32), nothing));
}

} // namespace

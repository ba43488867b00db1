// Buffers, views, copies, streams and events.
#include "common.h"

#include <numeric>

namespace {

using heddle::all;
using heddle::Memory;
using Ints = std::vector<int>;

void double_all(View<int> values, const heddle::Options& options = {}) {
  forall(values.indices(), [values](int i) { values[i] *= 2; }, options);
}

/// Keeps a stream busy, and then sets the values to 1.
void set_slowly(View<int> values, const heddle::Stream& stream) {
  forall(values.indices(),
         [values, steps = 200'000](int i) {
           unsigned state = i;
           for (int step = 0; step < steps; ++step)
             state = (state ^ state >> 7) * 5 | 1;
           values[i] = state == 0 ? 0 : 1;
         },
         {.stream = stream});
}

Buffer<int, 2> counting(Index rows, Index columns) {
  Ints values(rows * columns);
  std::iota(values.begin(), values.end(), 0);
  return {{rows, columns}, values};
}

TEST(Buffers, StartAsZerosAndShareTheirElements) {
  const Buffer<int> first(3);
  EXPECT_EQ(first.to_vector(), Ints({0, 0, 0}));
  heddle::copy(Ints{1, 2, 3}, first);
  const Buffer<int> apart = first.clone();
  double_all(first.reshaped(heddle::Shape(3, 1)).flat().view());
  EXPECT_EQ(first.to_vector(), Ints({2, 4, 6}));
  EXPECT_EQ(apart.to_vector(), Ints({1, 2, 3}));
}

TEST(Buffers, MayBeEmpty) {
  const Buffer<int, 2> none({0, 7});
  EXPECT_TRUE(none.clone().to_vector().empty());
  Ints nothing;
  EXPECT_TRUE(heddle::borrow(nothing).empty());
}

TEST(Buffers, OfImpossibleSizesAreRefused) {
  EXPECT_REFUSED("an extent of -2", Buffer<int, 2>({-2, -3}));
  EXPECT_EQ(error_of([] { Buffer<int, 2>({1L << 40, 1L << 40}); }).kind(),
            heddle::Error::Kind::OutOfMemory);
  EXPECT_EQ(error_of([] { Buffer<int>(1L << 50); }).kind(), heddle::Error::Kind::OutOfMemory);
  EXPECT_REFUSED("the shapes 2 and 6 differ", Buffer<int, 2>({2, 3}, Ints{1, 2}));
  EXPECT_REFUSED("2 x 3 and 3 x 2", heddle::copy(counting(2, 3), counting(3, 2)));
}

TEST(Buffers, OfPinnedOrSharedMemoryAreTheHostsToo) {
  for (const Memory memory : {Memory::Pinned, Memory::Shared}) {
    const Buffer<int> values(3, {.memory = memory});
    std::iota(values.view().begin(), values.view().end(), 1);
    double_all(values.view());
    heddle::wait();
    EXPECT_EQ(Ints(values.data(), values.data() + 3), Ints({2, 4, 6}));
  }
}

TEST(Buffers, OutliveTheirWork) {
  const heddle::Stream stream;
  const Buffer<int> target(64, {.memory = Memory::Pinned});
  {
    const Buffer<int> source(64);
    set_slowly(source.view(), stream);
    heddle::copy_async(source, target, {.stream = stream});
  }
  const Buffer<int> in_its_place(Ints(64, 9));
  stream.wait();
  EXPECT_EQ(Ints(target.data(), target.data() + 64), Ints(64, 1));
}

TEST(Borrowing, LeavesTheResultsWithTheOwner) {
  Ints values{1, 2, 3, 4};
  {
    const Buffer<int> whole = heddle::borrow(values);
    if (whole.device().shares_host_memory())
      EXPECT_EQ(whole.data(), values.data());
    double_all(whole.view());
    double_all(heddle::borrow(values.data() + 2, 2).view());
  }
  EXPECT_EQ(values, Ints({2, 4, 12, 16}));
  double_all(heddle::borrow(values).view());
  EXPECT_EQ(values, Ints({4, 8, 24, 32}));
}

TEST(Borrowing, TakesConstants) {
  static const int primes[] = {2, 3, 5};
  EXPECT_EQ(heddle::reduce(heddle::borrow(primes), 0), 10);
}

TEST(Borrowing, RefusesAPartialOverlap) {
  Ints values(4);
  const Buffer<int> middle = heddle::borrow(values.data() + 1, 2);
  EXPECT_REFUSED("already borrowed", heddle::borrow(values));
  EXPECT_REFUSED("null", heddle::borrow(static_cast<int*>(nullptr), 1));
}

template <class AnyView> Ints elements_of(AnyView view) {
  const Buffer<int, AnyView::rank> packed(view.shape());
  heddle::transform(view, packed, std::identity());
  return packed.to_vector();
}

TEST(Views, HaveSlices) {
  const Buffer<int, 2> grid = counting(3, 4);
  const View<const int, 2> view = grid.view();
  EXPECT_EQ(elements_of(view[1]), Ints({4, 5, 6, 7}));
  EXPECT_EQ(elements_of(view.slice(all, 2)), Ints({2, 6, 10}));
  EXPECT_EQ(elements_of(view.slice(range(1, 3), range(3, -1, -2))), Ints({7, 5, 11, 9}));
  EXPECT_EQ(elements_of(view.slice(range(2), range(2)).transposed()), Ints({0, 4, 1, 5}));
  EXPECT_EQ(on_device(view, [](auto whole) { return whole.slice(all, 3)[2]; }), 11);
  EXPECT_TRUE(view.slice(range(3, 3), all).empty());
  EXPECT_REFUSED("outside its view", view.slice(range(2, 4), all));
}

TEST(Views, AreCopiedInPart) {
  const Buffer<int, 3> cube = counting(3, 9).reshaped(heddle::Shape(3, 3, 3));
  const auto corner = cube.view().slice(range(1, 3), range(1, 3), range(2));
  Ints values(8);
  heddle::copy(corner, values);
  EXPECT_EQ(values, Ints({12, 13, 15, 16, 21, 22, 24, 25}));
  heddle::copy(Ints{-1, -2}, corner[0][0]);
  EXPECT_EQ(elements_of(cube.view()[1][1]), Ints({-1, -2, 14}));
  EXPECT_REFUSED("backwards",
                 heddle::copy(cube.view().slice(0, range(1, -1, -1), range(1)), Ints(2)));
}

TEST(Streams, WaitForEachOthersEvents) {
  const heddle::Stream first, second;
  const Buffer<int> values(64);
  const heddle::Event start = first.record();
  set_slowly(values.view(), first);
  const heddle::Event end = first.record();
  second.wait_for(end);
  double_all(values.view(), {.stream = second});
  EXPECT_EQ(values.to_vector({.stream = second}), Ints(64, 2));
  EXPECT_TRUE(end.is_reached() && second.is_idle());
  EXPECT_GT(end.time_since(start).count(), 0);
  EXPECT_TRUE(heddle::Event().is_reached());
}

TEST(Devices, PassWorkFromEachToTheNext) {
  Buffer<int> values{1, 2};
  for (const heddle::Device device : heddle::Device::all()) {
    const heddle::Stream stream(device);
    const Buffer<int> next(2, {.device = device});
    stream.wait_for(values.device().default_stream().record());
    heddle::copy_async(values, next, {.stream = stream});
    double_all(next.view(), {.device = device});
    values = next;
    EXPECT_EQ(values.device(), device);
  }
  const int factor = 1 << heddle::Device::all().size();
  EXPECT_EQ(values.to_vector(), Ints({factor, 2 * factor}));
  EXPECT_REFUSED("there is no device 99", heddle::Device(99));
}

} // namespace

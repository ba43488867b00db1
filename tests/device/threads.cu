// The intrinsics through which threads meet each other and memory.

#include "elementwise.h"

#include <cfloat>
#include <gtest/gtest.h>
#include <numeric>

namespace {

constexpr unsigned full = 0xffffffff;

/// What a function of the lane number gives in each lane of one warp.
template <class Result, class Function> std::vector<Result> in_warp(Function function) {
  std::vector<int> lanes(warpSize);
  std::iota(lanes.begin(), lanes.end(), 0);
  return on_device<Result>(function, lanes);
}

TEST(Warp, ShufflesStayWithinTheirWidth) {
  const auto got = in_warp<int4>([] __device__(int lane) {
    return make_int4(__shfl_sync(full, lane, 9, 8), __shfl_down_sync(full, lane, 4, 8),
                     __shfl_xor_sync(full, lane, 8, 8), __shfl_up_sync(full, lane, 2, 8));
  });
  EXPECT_EQ(got[20].x, 17);
  EXPECT_EQ(got[5].y, 5);
  EXPECT_EQ(got[3].z, 3);
  EXPECT_EQ(got[11].z, 3);
  EXPECT_EQ(got[9].w, 9);
  EXPECT_EQ(got[10].w, 8);
}

TEST(Warp, ShufflesCarryAllSixtyFourBits) {
  const auto got =
      in_warp<double>([] __device__(int lane) { return __shfl_xor_sync(full, lane / 3.0, 1); });
  for (int lane = 0; lane < warpSize; ++lane)
    EXPECT_EQ(got[lane], (lane ^ 1) / 3.0);
}

TEST(Warp, TheFormsWithoutAMaskInvolveTheRunningLanes) {
  const auto got = in_warp<uint2>([] __device__(int lane) {
    return lane < 8 ? make_uint2(__ballot(lane % 2), __shfl(lane * 10, 7)) : make_uint2(0, 0);
  });
  EXPECT_EQ(got[2].x, 0xaaU);
  EXPECT_EQ(got[2].y, 70U);
}

TEST(Warp, VotesGiveOneOrZero) {
  const auto got = in_warp<int>([] __device__(int lane) {
    int digits = 0;
    for (int limit = 0; limit <= 32; limit += 16) {
      const int vote = lane < limit ? 4 : 0;
      digits = digits << 3 | __any_sync(full, vote) << 2 | __all_sync(full, vote) << 1 |
               __uni_sync(full, vote);
    }
    return digits;
  });
  EXPECT_EQ(got, std::vector<int>(warpSize, 0b001'100'111));
}

TEST(Warp, MatchesFindTheLanesWithTheSameValue) {
  const auto got = in_warp<uint4>([] __device__(int lane) {
    int same = 0, different = 0;
    const unsigned all = __match_all_sync(full, 2.5F, &same);
    const unsigned none = __match_all_sync(full, lane == 31, &different);
    return make_uint4(__match_any_sync(full, (lane % 4LL) << 40), all, none, 2 * same + different);
  });
  for (int lane = 0; lane < warpSize; ++lane) {
    EXPECT_EQ(got[lane].x, 0x11111111U << lane % 4);
    EXPECT_EQ(std::tuple(got[lane].y, got[lane].z, got[lane].w), std::tuple(full, 0U, 2U));
  }
}

TEST(Warp, ReductionsCoverExactlyTheirMask) {
  const auto got = in_warp<int4>([] __device__(int lane) {
    int4 result = {__reduce_add_sync(full, lane), __reduce_min_sync(full, lane - 5), 0, 0};
    const unsigned some = 0b101100;
    if (some >> lane & 1) {
      result.z = __reduce_add_sync(some, lane);
      result.w = __reduce_or_sync(some, 1U << lane);
    }
    return result;
  });
  EXPECT_EQ(std::tuple(got[3].x, got[3].y, got[3].z, got[3].w), std::tuple(496, -5, 10, 0b101100));
}

/// Runs a function of the lane number and a cell in one warp, and gives what the cell then holds.
template <class Value, class Function> Value after_warp(Value initial, Function function) {
  const DeviceVector<Value> cell = {initial};
  in_warp<Value>(
      [function, address = cell.data()] __device__(int lane) { return function(address, lane); });
  return cell.to_host()[0];
}

#define AFTER_WARP(initial, call)                                                                  \
  after_warp(initial, [] __device__(auto* cell, int lane) { return call; })

TEST(Atomics, EveryLaneTakesEffect) {
  EXPECT_EQ(AFTER_WARP(0.5, atomicAdd(cell, lane)), 496.5);
  EXPECT_EQ(AFTER_WARP(0.5F, atomicAdd_block(cell, lane)), 496.5F);
  EXPECT_EQ(AFTER_WARP(1ULL << 40, atomicAdd_system(cell, lane)), (1ULL << 40) + 496);
  EXPECT_EQ(AFTER_WARP(0, atomicSub(cell, lane)), -496);
  EXPECT_EQ(AFTER_WARP(0LL, atomicMin(cell, lane - 9)), -9);
  EXPECT_EQ(AFTER_WARP(0U, atomicMax(cell, lane - 9)), UINT_MAX);
  EXPECT_EQ(AFTER_WARP(1U, atomicXor(cell, 1U << lane)), full - 1);
  EXPECT_EQ(AFTER_WARP(1.F, atomicExch(cell, 2.5F)), 2.5F);
  EXPECT_EQ(AFTER_WARP(std::uint16_t{7}, atomicCAS(cell, lane, lane + 1000)), 1007);
}

TEST(Atomics, IncrementAndDecrementWrap) {
  const DeviceVector<unsigned> cells = {0, 0};
  const auto steps = [x = cells.data()] __device__(unsigned limit) {
    atomicDec(x + 1, limit);
    return uint4{atomicInc(x, limit), atomicInc(x, limit), atomicInc(x, limit),
                 atomicInc(x, limit)};
  };
  const uint4 got = on_device<uint4>(steps, std::vector{2U})[0];
  EXPECT_EQ(std::vector({got.x, got.y, got.z, got.w}), std::vector({0U, 1U, 2U, 0U}));
  EXPECT_EQ(cells.to_host(), std::vector({1U, 2U}));
}

__global__ void add_subnormal(float smallest_normal, float* results) {
  __shared__ float cell;
  cell = 0;
  results[0] = smallest_normal * 0.5F;
  atomicAdd(&results[1], results[0]);
  atomicAdd(&cell, results[0]);
  results[2] = cell;
}

TEST(Atomics, OnlyAnAdditionToGlobalMemoryFlushesASubnormal) {
  const DeviceVector<float> results(3);
  add_subnormal<<<1, 1>>>(FLT_MIN, results.data());
  EXPECT_EQ(results.to_host(), std::vector({0x1p-127F, 0.F, 0x1p-127F}));
}

TEST(Memory, HintedAccessesMoveWholeValues) {
  const DeviceVector<int4> cells = {{1, 2, 3, 4}, {}};
  const auto copy = [cell = cells.data()] __device__(int offset) {
    __stcs(cell + 1, __ldcv(cell));
    __stcg(&cell->x, short{9});
    return __ldg(&cell->y + offset);
  };
  EXPECT_EQ(on_device<int>(copy, std::vector{1}), std::vector{3});
  const std::vector<int4> got = cells.to_host();
  EXPECT_EQ(std::vector({got[0].x, got[1].x, got[1].y, got[1].z, got[1].w}),
            std::vector({9, 1, 2, 3, 4}));
}

TEST(Memory, ASharedAddressSurvivesAsThirtyTwoBits) {
  const auto got = in_warp<int>([] __device__(int lane) {
    __shared__ int tile[warpSize];
    const auto offset = unsigned(__cvta_generic_to_shared(tile + lane));
    *static_cast<int*>(__cvta_shared_to_generic(offset)) = lane;
    __syncwarp();
    return tile[31 - lane] + 100 * __isShared(tile);
  });
  EXPECT_EQ(got[1], 130);
}

struct Shape {
  __device__ virtual ~Shape() = default;
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  int side;
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};

TEST(Memory, ObjectsLiveOnTheDeviceHeap) {
  const auto got = in_warp<int>([] __device__(int lane) {
    const Shape* shape = new Square(lane);
    const int area = shape->area();
    delete shape;
    return area;
  });
  EXPECT_EQ(got[7], 49);
}

TEST(Clock, AdvancesAcrossASleep) {
  const auto slept = [] __device__(unsigned nanoseconds) {
    const long long start = clock64();
    __nanosleep(nanoseconds);
    return clock64() - start;
  };
  EXPECT_GT(on_device<long long>(slept, std::vector{20000U})[0], 0);
}

} // namespace

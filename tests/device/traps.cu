// Corners of CUDA's rules that a port to other hardware is apt to get wrong.
#include "device/elementwise.h"

#include <gtest/gtest.h>

#include <cfloat>
#include <numeric>

namespace {

constexpr unsigned full = ~0U;

std::vector<int> lanes() {
  std::vector<int> values(32);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST(Traps, TheActiveMaskHoldsOnlyLanesOfTheSameBranch) {
  const auto masks = [] __device__(int lane) {
    const unsigned active = lane < 16 ? __activemask() : 0;
    return make_uint2(active, __ballot_sync(full, lane < 16));
  };
  const auto got = on_device<uint2>(masks, lanes());
  for (int lane = 0; lane < 16; ++lane) {
    EXPECT_EQ(got[lane].x & (0xffff0000 | 1 << lane), 1 << lane);
    EXPECT_EQ(got[lane].y, 0xffff);
  }
}

__global__ void shuffle_after_exits(int* out) {
  if (threadIdx.x >= 16)
    return;
  out[threadIdx.x] = __shfl_sync(full, 10 * threadIdx.x, 3);
  out[16] = __shfl_sync(full, threadIdx.x, 20);
}

TEST(Traps, AShuffleDoesNotWaitForLanesThatHaveExited) {
  const DeviceVector<int> out(17);
  shuffle_after_exits<<<1, 32>>>(out.data());
  std::vector<int> got = out.to_host();
  got.pop_back();
  EXPECT_EQ(got, std::vector(16, 30));
}

__global__ void vote_in_last_row(unsigned* out) {
  if (threadIdx.y == 4)
    out[threadIdx.x] = __ballot_sync(0xff, threadIdx.x == 1);
}

TEST(Traps, AWarpIsThirtyTwoThreadsInOrder) {
  const DeviceVector<unsigned> out(8);
  vote_in_last_row<<<1, dim3(8, 5)>>>(out.data());
  EXPECT_EQ(out.to_host(), std::vector(8, 2U));
}

__global__ void take_turns(unsigned* tickets, volatile unsigned* done) {
  const unsigned ticket = atomicAdd(tickets, 1);
  while (*done != ticket) {
  }
  *done = ticket + 1;
}

TEST(Traps, TenThousandBlocksMayTakeTurns) {
  const DeviceVector<unsigned> counts(2);
  take_turns<<<10000, 1>>>(counts.data(), counts.data() + 1);
  EXPECT_EQ(counts.to_host(), std::vector(2, 10000U));
}

TEST(Traps, CastsToIntegersClamp) {
  const auto cast = [] __device__(float x) { return int(x); };
  EXPECT_EQ(on_device<int>(cast, std::vector{3e9F, -3e9F, NAN}),
            std::vector({INT_MAX, INT_MIN, 0}));
}

TEST(Traps, SubnormalsAreKeptByDefault) {
  const auto halve = [] __device__(float x) { return x * 0.5F; };
  EXPECT_EQ(on_device<float>(halve, std::vector{FLT_MIN}), std::vector{0x1p-127F});
}

__global__ void overlay_dynamic_arrays(int* out) {
  __shared__ int fixed[4];
  extern __shared__ int words[];
  extern __shared__ float reals[];
  fixed[threadIdx.x] = 7;
  reals[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = words[3 - threadIdx.x] + fixed[3 - threadIdx.x];
}

TEST(Traps, DynamicSharedArraysStartAtOneAddress) {
  const DeviceVector<int> out(4);
  overlay_dynamic_arrays<<<1, 4, 16>>>(out.data());
  EXPECT_EQ(out.to_host(), std::vector(4, 0x3f800007));
}

} // namespace

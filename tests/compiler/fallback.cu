// Kernels that the vectoriser hands to the reference executor. They must still be right.
#include "harness/device_vector.h"

#include <gtest/gtest.h>

namespace {

__device__ int sum_tree(int* cells, int span) {
  __syncthreads();
  if (span == 0)
    return cells[0];
  if (static_cast<int>(threadIdx.x) < span)
    cells[threadIdx.x] += cells[threadIdx.x + span];
  const int total = sum_tree(cells, span / 2);
  __syncthreads();
  return total;
}

__global__ void sum_recursively(int* out, int span) {
  __shared__ int cells[8];
  cells[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = sum_tree(cells, span);
}

TEST(Fallback, BarriersWorkUnderRecursion) {
  DeviceVector<int> out(8);
  sum_recursively<<<1, 8>>>(out.data(), 4);
  EXPECT_EQ(out.to_host(), std::vector(8, 28));
}

__global__ void meet_across_branches(int* out) {
  const int lane = threadIdx.x;
  if (lane < 16)
    out[lane] = __shfl_xor_sync(0xffffffff, lane, 16);
  else
    out[lane] = -__shfl_xor_sync(0xffffffff, 2 * lane, 16);
}

TEST(Fallback, ShufflesInTwoBranchesMeet) {
  DeviceVector<int> out(32);
  meet_across_branches<<<1, 32>>>(out.data());
  const std::vector<int> got = out.to_host();
  for (int lane = 0; lane < 32; ++lane)
    EXPECT_EQ(got[lane], lane < 16 ? 2 * (lane + 16) : 16 - lane);
}

} // namespace

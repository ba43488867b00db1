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

} // namespace

// Lanes of one warp exchange values through shared memory, trusting lock-step execution.
#include "expect.h"

__global__ void swap_pairs(int* data) {
  __shared__ int cell[32];
  int lane = threadIdx.x, value = data[lane];
  cell[lane] = 0;
  __syncwarp();
  cell[lane] += value; // BUG: race
#ifdef FIXED
  __syncwarp();
#endif
  value = cell[lane ^ 1]; // BUG: race
  data[lane] = value;
}

int main() {
  Buffer<int> data(tabulate<int>(32, mix));
  swap_pairs<<<1, 32>>>(data);
  EXPECT_EACH(data, lane, int(mix(lane ^ 1)));
  return finish();
}

// Shared memory is written by one warp and read by another with no barrier between.
#include "expect.h"

constexpr int T = 128;

__global__ void reverse(int* data) {
  __shared__ int cell[T];
  int t = threadIdx.x, value = data[t];
  cell[t] = 0;
  __syncthreads();
  cell[t] += value; // BUG: race
#ifdef FIXED
  __syncthreads();
#endif
  value = cell[T - 1 - t]; // BUG: race
  data[t] = value;
}

int main() {
  Buffer<int> data(tabulate<int>(T, mix));
  reverse<<<1, T>>>(data);
  EXPECT_EACH(data, t, int(mix(T - 1 - t)));
  return finish();
}

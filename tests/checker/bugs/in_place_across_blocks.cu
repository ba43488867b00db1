// An in-place shift: __syncthreads orders each block, but not its read of the next block's cell.
#include "expect.h"

constexpr int T = 64, N = 8 * T;

__global__ void shift_left(const int* from, int* to) {
  int i = blockIdx.x * T + threadIdx.x;
  int value = from[min(i + 1, N - 1)]; // BUG: race
  __syncthreads();
  to[i] = value; // BUG: race
}

int main() {
  Buffer<int> data(tabulate<int>(N, mix));
#ifdef FIXED
  Buffer<int> result(N);
#else
  Buffer<int>& result = data;
#endif
  shift_left<<<N / T, T>>>(data, result);
  EXPECT_EACH(result, i, int(mix(std::min(i + 1, N - 1))));
  return finish();
}

// Both halves of a warp shuffle under the lower half's mask, so some callers are not in it.
#include "expect.h"

__global__ void half_sums(int* out) {
  int lane = threadIdx.x % 32, sum = threadIdx.x;
#ifdef FIXED
  unsigned mask = 0xffffu << (lane & 16);
#else
  unsigned mask = 0xffffu;
#endif
  for (int step = 8; step; step /= 2)
    sum += __shfl_sync(mask, sum, lane ^ step); // BUG: bad-warp-mask
  out[threadIdx.x] = sum;
}

int main() {
  Buffer<int> out(64);
  half_sums<<<1, 64>>>(out);
  EXPECT_EACH(out, t, t / 16 * 256 + 120);
  return finish();
}

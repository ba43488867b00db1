// Only some threads reach a barrier; the others have not exited, and wait at a later one.
#include "expect.h"

constexpr int T = 128;

__global__ void kernel(int* out, int active) {
  __shared__ int cell[T];
  int t = threadIdx.x;
  cell[t] = t;
  if (t < active) {
    cell[t] += out[t];
#ifndef FIXED
    __syncthreads(); // BUG: divergent-barrier
#endif
    out[t] = 0;
  }
  __syncthreads();
  out[t] += cell[t] * 2;
}

int main() {
  Buffer<int> out(std::vector<int>(T, 5));
  kernel<<<1, T>>>(out, 48);
  EXPECT_EACH(out, t, t < 48 ? 2 * (t + 5) : 5 + 2 * t);
  return finish();
}

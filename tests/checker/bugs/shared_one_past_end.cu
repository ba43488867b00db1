// The last thread reads one element past a shared array, where another shared array may lie.
#include "expect.h"

constexpr int T = 64;

__global__ void neighbours(int* out) {
  __shared__ int values[T], weights[T];
  int t = threadIdx.x;
  values[t] = t * t;
  weights[t] = t + 1;
  __syncthreads();
#ifdef FIXED
  int right = (t + 1) % T;
#else
  int right = t + 1;
#endif
  int value = values[right]; // BUG: out-of-bounds
  out[t] = value * weights[T - 1 - t];
}

int main() {
  Buffer<int> out(T);
  neighbours<<<1, T>>>(out);
  EXPECT_EACH(out, t, (t + 1) % T * ((t + 1) % T) * (T - t));
  return finish();
}

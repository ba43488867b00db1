// An off-by-one guard lets one thread write one element past a global array.
#include "expect.h"

__global__ void squares(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FIXED
  if (i >= n)
    return;
#else
  if (i > n)
    return;
#endif
  out[i] = i * i; // BUG: out-of-bounds
}

int main() {
  const int n = 1001; // the stray write lands in the allocation's alignment padding
  Buffer<int> out(n);
  squares<<<4, 256>>>(out, n);
  EXPECT_EACH(out, i, i * i);
  return finish();
}

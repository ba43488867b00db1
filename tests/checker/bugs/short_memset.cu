// A memset sized in elements, not bytes, leaves most of an accumulator unwritten.
#include "expect.h"

constexpr int N = 128;

__global__ void add_index(const int* totals, int* out) {
  int total = totals[threadIdx.x]; // BUG: uninitialised
  out[threadIdx.x] = total + threadIdx.x;
}

int main() {
  int* totals;
  CUDA(cudaMalloc(&totals, N * sizeof(int)));
#ifdef FIXED
  CUDA(cudaMemset(totals, 0, N * sizeof(int)));
#else
  CUDA(cudaMemset(totals, 0, N));
#endif
  Buffer<int> out(N);
  add_index<<<1, N>>>(totals, out);
  EXPECT_EACH(out, i, i);
  CUDA(cudaFree(totals));
  return finish();
}

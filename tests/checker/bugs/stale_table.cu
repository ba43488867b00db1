// A kernel reads a freed table, after a new allocation of the same size could have taken its place.
#include "expect.h"

constexpr int N = 256;

__global__ void look_up(const int* table, int* out) {
  int value = table[N - 1 - threadIdx.x]; // BUG: use-after-free
  out[threadIdx.x] = value;
}

int main() {
  int* table;
  CUDA(cudaMalloc(&table, N * sizeof(int)));
  CUDA(cudaMemset(table, 1, N * sizeof(int)));
#ifndef FIXED
  CUDA(cudaFree(table));
#endif
  Buffer<int> out(N);
  look_up<<<1, N>>>(table, out);
  EXPECT_EACH(out, i, 0x01010101);
#ifdef FIXED
  CUDA(cudaFree(table));
#endif
  return finish();
}

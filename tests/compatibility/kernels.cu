// Uses each table of a kernel image: parameters, variables of every kind, and relocations.
#include <cstdio>

struct Line {
  char offset;
  double slope;
};

__device__ int table[] = {10, 20, 30};
__device__ int* middle = &table[1];
__constant__ int scale = 2;
__managed__ int total = 1;

__global__ void add_up(Line line) {
  __shared__ int values[64];
  values[threadIdx.x] = static_cast<int>(line.offset + line.slope * threadIdx.x);
  __syncthreads();
  const int other = __shfl_xor_sync(~0U, values[63 - threadIdx.x], 1);
  atomicAdd(&total, other * scale);
  if (threadIdx.x == 0)
    printf("middle %d, sine %.3f\n", *middle, sinf(static_cast<float>(line.slope)));
}

void run_cuda() {
  add_up<<<1, 64>>>({1, 2.0});
  cudaDeviceSynchronize();
  std::printf("cuda %d\n", total);
}

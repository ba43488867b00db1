// A kernel reads what a kernel in another stream writes, and nothing orders the two.
#include "expect.h"

constexpr int N = 256;

__global__ void produce(int* data) {
  data[threadIdx.x] = 3 * threadIdx.x; // BUG: race
}

__global__ void consume(const int* data, int* out) {
  int value = data[threadIdx.x]; // BUG: race
  out[threadIdx.x] = value + 1;
}

int main() {
  Buffer<int> data(N), out(N);
  cudaStream_t first, second;
  cudaEvent_t produced;
  CUDA(cudaStreamCreate(&first));
  CUDA(cudaStreamCreate(&second));
  CUDA(cudaEventCreate(&produced));
  produce<<<1, N, 0, first>>>(data);
  CUDA(cudaEventRecord(produced, first));
#ifdef FIXED
  CUDA(cudaStreamWaitEvent(second, produced));
#endif
  consume<<<1, N, 0, second>>>(data, out);
  EXPECT_EACH(out, i, 3 * i + 1);
  CUDA(cudaEventDestroy(produced));
  CUDA(cudaStreamDestroy(first));
  CUDA(cudaStreamDestroy(second));
  return finish();
}

// y = a * x + y over a million floats.  Try: heddle run examples/saxpy.cu
#include <cstdio>

__global__ void saxpy(int count, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    y[i] = a * x[i] + y[i];
}

int main() {
  const int count = 1 << 20;
  float *x, *y;
  if (cudaMallocManaged(&x, count * sizeof(float)) != cudaSuccess ||
      cudaMallocManaged(&y, count * sizeof(float)) != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));
    return 1;
  }
  for (int i = 0; i < count; ++i) {
    x[i] = i;
    y[i] = 1;
  }

  saxpy<<<(count + 255) / 256, 256>>>(count, 2, x, y);
  cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < count; ++i)
    wrong += y[i] != 2 * i + 1;
  std::printf("y[1000] = %g; %d of %d values are wrong\n", y[1000], wrong, count);
  cudaFree(x);
  cudaFree(y);
  return wrong != 0;
}

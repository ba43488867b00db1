// Two managed variables that share a page, on two GPUs, of which the first is then reset.
#include <cstdio>

__managed__ int first = 5;
__managed__ int second = 6;

__global__ void add() { first += second; }

int main() {
  second *= 10;
  add<<<1, 1>>>();
  cudaSetDevice(1);
  add<<<1, 1>>>();
  cudaSetDevice(0);
  cudaDeviceReset();
  cudaSetDevice(1);
  add<<<1, 1>>>();
  cudaDeviceSynchronize();
  return cudaGetLastError();
}

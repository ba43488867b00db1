// What needs a program of its own: kernels outside main, device code linked across files, default
// streams for each thread, and two devices. CMakeLists.txt has the expected output.
#include <cstdio>
#include <thread>

extern __managed__ int total;
__device__ int next(int value);

__global__ void advance() { total = next(total); }
__global__ void await(const volatile int* flag) {
  while (*flag == 0) {
  }
}

void advance_and_show(const char* when) {
  advance<<<1, 1>>>();
  const cudaError_t status = cudaStreamSynchronize(nullptr);
  std::printf("%s: %d\n", when, status == cudaSuccess ? total : -1);
}

struct OutsideMain {
  OutsideMain() { advance_and_show("before main"); }
  ~OutsideMain() { advance_and_show("after main"); }
} outside_main;

int main() {
  // With one default stream for both threads, the memset would wait for the kernel for ever.
  int* flag = nullptr;
  cudaMallocManaged(&flag, sizeof *flag);
  *flag = 0;
  await<<<1, 1>>>(flag);
  std::thread([flag] { cudaMemset(flag, 1, 1); }).join();
  cudaDeviceSynchronize();
  std::printf("own streams: %d\n", *flag);

  advance_and_show("device 0");
  cudaSetDevice(1);
  advance_and_show("device 1");
}

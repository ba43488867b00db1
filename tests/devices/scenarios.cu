// Small programs for test_fake_driver.py, chosen by name. They check what the host can see, since
// the fake driver runs no kernel.
#include "accept/expect.h"

#include <map>
#include <thread>

struct alignas(16) Wide {
  int values[4];
};

__device__ int counter = 7;
__constant__ int scale = 3;

__global__ void add_42(int* out) { out[threadIdx.x] = threadIdx.x + 42; }
__global__ void take(char, Wide, bool, double) {}
__global__ void count() { counter += scale; }

namespace {

const std::vector<int> numbers = tabulate<int>(5000, [](int i) { return i * i; });

void launch() {
  const Buffer<int> out(32);
  add_42<<<1, 32>>>(out);
  std::printf("launch: %s\n", cudaGetErrorName(cudaGetLastError()));
  std::printf("wait: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

void names() {
  int count = 0;
  CUDA(cudaGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties;
    CUDA(cudaGetDeviceProperties(&properties, device));
    std::printf("device: %s\n", properties.name);
  }
}

void arguments() {
  CUDA(cudaFuncSetAttribute(take, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  take<<<dim3(2, 3, 4), dim3(5, 6, 7), 100000>>>('A', Wide{{1, 2, 3, 4}}, true, 1.0);
  settle();
}

void variables() {
  count<<<1, 1>>>();
  const int larger = 11;
  CUDA(cudaMemcpyToSymbol(scale, &larger, sizeof larger));
  count<<<1, 1>>>();
  CUDA(cudaDeviceReset());
  count<<<1, 1>>>();
  settle();
}

void registers() {
  cudaFuncAttributes attributes;
  CUDA(cudaFuncGetAttributes(&attributes, add_42));
  EXPECT_EQ(attributes.numRegs, 128);
  EXPECT_EQ(attributes.maxThreadsPerBlock, 512);
  int blocks = 0;
  CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add_42, 128, 0));
  EXPECT_EQ(blocks, 4);
  const Buffer<int> out(1024);
  add_42<<<1, 1024>>>(out);
  settle();
}

void memory() {
  const Buffer<int> box(std::vector<int>(12, -1));
  CUDA(cudaMemset2D(box, 16, 0, 12, 3));
  CUDA(cudaMemcpy2D(box, 16, numbers.data(), 8, 8, 2, cudaMemcpyHostToDevice));
  EXPECT(box.read() == std::vector{0, 1, 0, -1, 4, 9, 0, -1, 0, 0, 0, -1});

  size_t before = 0, after = 0, total = 0;
  void* block = nullptr;
  CUDA(cudaMemGetInfo(&before, &total));
  EXPECT_EQ(cudaMalloc(&block, 2 * total), cudaErrorMemoryAllocation);
  CUDA(cudaMallocAsync(&block, 1 << 20, nullptr));
  CUDA(cudaFreeAsync(block, nullptr));
  CUDA(cudaStreamSynchronize(nullptr));
  CUDA(cudaMemGetInfo(&after, &total));
  EXPECT_EQ(after, before);

  CUDA(cudaMallocManaged(&block, 64));
  CUDA(cudaMemPrefetchAsync(block, 64, 0));
  CUDA(cudaFree(block));
  CUDA(cudaMallocHost(&block, 64));
  CUDA(cudaFreeHost(block));
}

/// Two registered ranges share a page, and a copy runs across both and beyond.
void registration() {
  std::vector<int> host = numbers;
  CUDA(cudaHostRegister(&host[2000], 40, 0));
  CUDA(cudaHostRegister(&host[2010], 5000, 0));
  const Buffer<int> copy(host.size());
  CUDA(cudaMemcpyAsync(copy, host.data(), copy.bytes(), cudaMemcpyHostToDevice));
  CUDA(cudaMemcpyAsync(copy + 2000, &host[2000], 4, cudaMemcpyHostToDevice));
  CUDA(cudaHostUnregister(&host[2000]));
  // This is pageable memory again, so it may change as soon as the call returns.
  CUDA(cudaMemcpyAsync(copy + 2009, &host[2009], 4, cudaMemcpyHostToDevice));
  host[2009] = -1;
  EXPECT(copy.read() == numbers);
  CUDA(cudaHostUnregister(&host[2010]));
}

void streams() {
  int least = 1, greatest = 1;
  CUDA(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  EXPECT_EQ(greatest, -3);
  cudaStream_t stream;
  cudaEvent_t start, end;
  CUDA(cudaStreamCreate(&stream));
  CUDA(cudaEventCreate(&start));
  CUDA(cudaEventCreate(&end));
  int calls = 0;
  CUDA(cudaEventRecord(start, stream));
  CUDA(cudaLaunchHostFunc(stream, [](void* calls) { ++*static_cast<int*>(calls); }, &calls));
  CUDA(cudaEventRecord(end, stream));
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  CUDA(cudaEventSynchronize(end));
  EXPECT_EQ(calls, 1);
  float milliseconds = 0;
  CUDA(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT_EQ(milliseconds, 1.5F);
  CUDA(cudaEventDestroy(end));
  CUDA(cudaStreamDestroy(stream));
}

/// Each thread's first call is a different one, and none has chosen a device.
void threads() {
  int* values = nullptr;
  cudaEvent_t event;
  std::thread([&] { CUDA(cudaMalloc(&values, 128)); }).join();
  std::thread([&] { CUDA(cudaEventCreate(&event)); }).join();
  std::thread([&] { add_42<<<1, 32, 0, cudaStreamPerThread>>>(values); }).join();
  std::thread([&] { CUDA(cudaEventRecord(event)); }).join();
  std::thread([&] { CUDA(cudaEventSynchronize(event)); }).join();
  std::thread([&] { CUDA(cudaEventDestroy(event)); }).join();
  std::thread([&] { CUDA(cudaFree(values)); }).join();
}

/// Data goes from device 0 to device 1 and back, each time in the stream of the receiver.
void two_devices() {
  const Buffer<int> first(numbers), back(numbers.size());
  cudaEvent_t events[2];
  CUDA(cudaEventCreate(&events[0]));
  CUDA(cudaMemsetAsync(first, 0, 8));
  CUDA(cudaEventRecord(events[0]));

  CUDA(cudaSetDevice(1));
  const Buffer<int> second(numbers.size()), scratch(32);
  CUDA(cudaEventCreate(&events[1]));
  CUDA(cudaStreamWaitEvent(nullptr, events[0]));
  CUDA(cudaMemcpyPeerAsync(second, 1, first, 0, first.bytes()));
  add_42<<<1, 32>>>(scratch);
  CUDA(cudaEventRecord(events[1]));

  CUDA(cudaSetDevice(0));
  CUDA(cudaStreamWaitEvent(nullptr, events[1]));
  CUDA(cudaMemcpyAsync(back, second, back.bytes(), cudaMemcpyDefault));
  EXPECT_EACH(back, i, i < 2 ? 0 : i * i);
}

void fault() {
  int* out = nullptr;
  CUDA(cudaMalloc(&out, 128));
  add_42<<<1, 32, 0, cudaStreamPerThread>>>(out);
  cudaError_t told = cudaSuccess;
  const auto tell = [](cudaStream_t, cudaError_t error, void* told) {
    *static_cast<cudaError_t*>(told) = error;
  };
  CUDA(cudaStreamAddCallback(nullptr, tell, &told, 0));
  CUDA(cudaLaunchHostFunc(nullptr, [](void*) { EXPECT(!"called after a fault"); }, nullptr));
  const cudaError_t error = cudaDeviceSynchronize();
  std::printf("fault: %s\n", cudaGetErrorName(error));
  EXPECT_EQ(told, error);
  EXPECT_EQ(cudaGetLastError(), error);
  EXPECT_EQ(cudaGetLastError(), error);
  EXPECT_EQ(cudaMalloc(&out, 128), error);

  CUDA(cudaDeviceReset());
  CUDA(cudaMalloc(&out, 128));
  add_42<<<1, 32, 0, cudaStreamPerThread>>>(out);
  settle();
}

void suspects() {
  take<<<1, 1>>>(0, {}, false, 0);
  count<<<1, 1>>>();
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
  }
}

} // namespace

int main(int, char** words) {
  const std::map<std::string, void (*)()> scenarios{
      {"launch", launch},       {"names", names},
      {"arguments", arguments}, {"variables", variables},
      {"registers", registers}, {"memory", memory},
      {"streams", streams},     {"registration", registration},
      {"threads", threads},     {"two_devices", two_devices},
      {"fault", fault},         {"suspects", suspects}};
  scenarios.at(words[1])();
  return finish();
}

// Launches, streams, events and printf.
#include "checks.h"

#include <algorithm>
#include <cfloat>
#include <sstream>
#include <xmmintrin.h>

namespace {

__global__ void scale_and_add(int* x, int factor, int term) { *x = *x * factor + term; }

TEST(Streams, TheLegacyStreamIsOrderedWithCreatedStreams) {
  DeviceVector<int> x(1);
  const TestStream stream;
  Gate gate(stream);
  scale_and_add<<<1, 1, 0, stream>>>(x.data(), 0, 1);
  scale_and_add<<<1, 1>>>(x.data(), 1, 2);
  scale_and_add<<<1, 1, 0, stream>>>(x.data(), 10, 0);
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  gate.open();
  EXPECT_EQ(x.to_host()[0], 30);
}

TEST(Streams, ANonBlockingStreamIsNot) {
  DeviceVector<int> x(1);
  const TestStream stream(cudaStreamNonBlocking);
  Gate gate(stream);
  scale_and_add<<<1, 1, 0, stream>>>(x.data(), 10, 0);
  scale_and_add<<<1, 1>>>(x.data(), 1, 2);
  EXPECT_OK(cudaStreamSynchronize(nullptr));
  gate.open();
  EXPECT_EQ(x.to_host()[0], 20);
}

TEST(Streams, OneWaitsForAnotherWithoutBlockingTheHost) {
  DeviceVector<int> x(1);
  const TestStream first, second;
  cudaEvent_t start, written;
  EXPECT_OK(cudaEventCreate(&start));
  EXPECT_OK(cudaEventCreate(&written));
  float milliseconds = 0;
  EXPECT_REFUSED(cudaErrorInvalidResourceHandle,
                 cudaEventElapsedTime(&milliseconds, start, written));
  EXPECT_OK(cudaEventRecord(start, first));
  Gate gate(first);
  scale_and_add<<<1, 1, 0, first>>>(x.data(), 0, 7);
  EXPECT_OK(cudaEventRecord(written, first));
  EXPECT_OK(cudaStreamWaitEvent(second, written));
  scale_and_add<<<1, 1, 0, second>>>(x.data(), 1, 1);
  EXPECT_EQ(cudaEventQuery(written), cudaErrorNotReady);
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, written), cudaErrorNotReady);
  gate.open();
  EXPECT_EQ(x.to_host()[0], 8);
  EXPECT_OK(cudaEventElapsedTime(&milliseconds, start, written));
  EXPECT_GT(milliseconds, 0);
}

TEST(Streams, WorkOutlivesItsStreamButAHandleDoesNot) {
  DeviceVector<int> x(1);
  cudaStream_t stream;
  EXPECT_OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  int priority = 0, greatest = 0;
  EXPECT_OK(cudaStreamGetPriority(stream, &priority));
  EXPECT_OK(cudaDeviceGetStreamPriorityRange(nullptr, &greatest));
  EXPECT_EQ(priority, greatest);
  Gate gate(stream);
  scale_and_add<<<1, 1, 0, stream>>>(x.data(), 0, 5);
  EXPECT_OK(cudaStreamDestroy(stream));
  const TestStream successor;
  EXPECT_OK(cudaStreamSynchronize(successor));
  EXPECT_REFUSED(cudaErrorInvalidResourceHandle, cudaStreamSynchronize(stream));
  EXPECT_REFUSED(cudaErrorInvalidResourceHandle, cudaStreamDestroy(stream));
  EXPECT_REFUSED(cudaErrorInvalidResourceHandle,
                 cudaEventQuery(reinterpret_cast<cudaEvent_t>(&priority)));
  gate.open();
  EXPECT_EQ(x.to_host()[0], 5);
}

TEST(Streams, CallbacksRunInOrderThoughTheHostOnlyPolls) {
  const TestStream stream;
  std::string log;
  EXPECT_OK(cudaLaunchHostFunc(
      stream, [](void* text) { *static_cast<std::string*>(text) += "first "; }, &log));
  const auto callback = [](cudaStream_t, cudaError_t status, void* text) {
    *static_cast<std::string*>(text) += cudaGetErrorName(status);
  };
  EXPECT_OK(cudaStreamAddCallback(stream, callback, &log, 0));
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  EXPECT_EQ(log, "first cudaSuccess");
}

struct Table {
  int values[1000];
};

__global__ void add_last(int* sums, Table table) {
  table.values[999] += threadIdx.x;
  sums[threadIdx.x] += table.values[999];
}

TEST(Launches, CopyTheirArgumentsHoweverManyAreQueued) {
  DeviceVector<int> sums(2);
  Table table{};
  for (table.values[999] = 1; table.values[999] <= 1000; ++table.values[999])
    add_last<<<1, 2>>>(sums.data(), table);
  EXPECT_EQ(sums.to_host(), std::vector({500500, 501500}));
}

__global__ void count_threads(unsigned* count) { atomicAdd(count, 1); }

TEST(Launches, MayUseAnyNumberOfBlockShapes) {
  DeviceVector<unsigned> count(1);
  for (unsigned width = 1; width <= 20; ++width) {
    count_threads<<<3, width>>>(count.data());
    count_threads<<<dim3(1, 2, 2), dim3(width, 2, 3)>>>(count.data());
  }
  EXPECT_EQ(count.to_host()[0], 210U * (3 + 24));
}

__global__ void take_turns(unsigned* tickets, volatile unsigned* served) {
  const unsigned ticket = atomicAdd(tickets, 1);
  while (*served != ticket) {
  }
  *served = ticket + 1;
}

TEST(Launches, ABlockMayWaitForOneThatHasStarted) {
  DeviceVector<unsigned> counters(2);
  take_turns<<<1000, 1>>>(counters.data(), counters.data() + 1);
  EXPECT_EQ(counters.to_host()[1], 1000U);
}

__global__ void use_shared(char* out, int last) {
  extern __shared__ char bytes[];
  bytes[last * threadIdx.x] = 1 + threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = bytes[last * (1 - threadIdx.x)];
}

TEST(Launches, NeedLeaveForMuchSharedMemory) {
  constexpr int size = 64 << 10;
  DeviceVector<char> out(2);
  use_shared<<<1, 2, size>>>(out.data(), size - 1);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT_REFUSED(
      cudaErrorInvalidValue,
      cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  EXPECT_OK(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, size));
  use_shared<<<1, 2, size>>>(out.data(), size - 1);
  EXPECT_EQ(out.to_host(), std::vector<char>({2, 1}));
  int blocks = 0;
  EXPECT_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_shared, 2, size));
  EXPECT_EQ(blocks, 2);
}

__global__ void __launch_bounds__(128) bounded() {}

TEST(Launches, KeepToTheirBounds) {
  int grid = 0, block = 0;
  EXPECT_OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  EXPECT_EQ(block, 128);
  bounded<<<grid, block>>>();
  EXPECT_OK(cudaGetLastError());
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaLaunchKernel(bounded, 1, 129, nullptr));
  EXPECT_REFUSED(cudaErrorInvalidConfiguration, cudaLaunchKernel(bounded, 1, 1025, nullptr));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaLaunchKernel(scale_and_add, 1, 1, nullptr));
  EXPECT_REFUSED(cudaErrorInvalidDeviceFunction, cudaLaunchKernel(&wait_for_device, 1, 1, nullptr));
}

__global__ void multiply(float* values) { values[threadIdx.x] *= values[2 + threadIdx.x]; }

TEST(Launches, IgnoreAndKeepTheHostsFloatingPointModes) {
  DeviceVector<float> values = {FLT_MIN, 1 + FLT_EPSILON, 0.5F, 1 + FLT_EPSILON};
  const unsigned usual = _mm_getcsr();
  const unsigned odd = usual | _MM_FLUSH_ZERO_ON | _MM_ROUND_UP;
  _mm_setcsr(odd);
  multiply<<<1, 2>>>(values.data());
  const std::vector<float> products = values.to_host();
  EXPECT_EQ(_mm_getcsr() | _MM_EXCEPT_MASK, odd | _MM_EXCEPT_MASK);
  _mm_setcsr(usual);
  EXPECT_EQ(products[0], 0x1p-127F);
  EXPECT_EQ(products[1], 1 + 2 * FLT_EPSILON);
}

__global__ void greet() {
  printf("%s %03u %.1f %lld\n", "thread", blockIdx.x * 50 + threadIdx.x, 0.5F, 1LL << 40);
}

TEST(Printf, WholeLinesAppearWhenTheHostWaits) {
  testing::internal::CaptureStdout();
  greet<<<8, 50>>>();
  std::puts("launched");
  EXPECT_OK(cudaDeviceSynchronize());
  std::istringstream output(testing::internal::GetCapturedStdout());
  std::vector<std::string> lines;
  for (std::string line; getline(output, line);)
    lines.push_back(line);
  ASSERT_EQ(lines.size(), 401U);
  EXPECT_EQ(lines[0], "launched");
  std::sort(lines.begin(), lines.end());
  for (int thread = 0; thread < 400; ++thread)
    EXPECT_EQ(lines[1 + thread],
              "thread " + std::to_string(1000 + thread).substr(1) + " 0.5 1099511627776");
}

TEST(Devices, HaveTheLimitsOfComputeCapability80) {
  cudaDeviceProp properties;
  EXPECT_OK(cudaGetDeviceProperties(&properties, 0));
  EXPECT_EQ(properties.major * 10 + properties.minor, 80);
  EXPECT_EQ(properties.sharedMemPerBlockOptin, 163U << 10);
  int value = 0;
  EXPECT_OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxBlockDimZ, 0));
  EXPECT_EQ(value, 64);
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaGetDeviceProperties(nullptr, 0));
  EXPECT_REFUSED(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, -1));
}

} // namespace

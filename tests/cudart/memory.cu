// Allocations, copies and variables.
#include "checks.h"

#include <algorithm>
#include <numeric>
#include <unistd.h>

namespace {

std::vector<int> counting(size_t size) {
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  check_cuda(cudaPointerGetAttributes(&attributes, pointer), "cudaPointerGetAttributes");
  return attributes.type;
}

TEST(Allocation, AbsurdSizesFailAndHarmNothing) {
  void* memory = nullptr;
  size_t pitch = 0, before = 0, after = 0;
  EXPECT_REFUSED(cudaErrorMemoryAllocation, cudaMalloc(&memory, SIZE_MAX));
  EXPECT_REFUSED(cudaErrorMemoryAllocation, cudaMallocHost(&memory, size_t{1} << 50));
  EXPECT_REFUSED(cudaErrorMemoryAllocation,
                 cudaMallocPitch(&memory, &pitch, size_t{1} << 32, size_t{1} << 32));
  EXPECT_OK(cudaMemGetInfo(&before, nullptr));
  const DeviceVector<char> some(1000);
  EXPECT_OK(cudaMemGetInfo(&after, nullptr));
  EXPECT_EQ(before - after, 1000U);
}

TEST(Allocation, OnlyWhatIsLiveCanBeFreed) {
  char* memory = nullptr;
  char local = 0;
  EXPECT_OK(cudaMalloc(&memory, 10));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaFree(&local));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaFree(memory + 1));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaFreeHost(memory));
  EXPECT_OK(cudaFree(memory));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaFree(memory));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaMemset(memory, 0, 1));
}

TEST(Allocation, AStreamFreesOnlyWhenItGetsThere) {
  const TestStream stream;
  int* memory = nullptr;
  EXPECT_OK(cudaMallocAsync(&memory, 4, stream));
  Gate gate(stream);
  EXPECT_OK(cudaFreeAsync(memory, stream));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaFreeAsync(memory, stream));
  EXPECT_EQ(type_of(memory), cudaMemoryTypeDevice);
  gate.open();
  EXPECT_OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(type_of(memory), cudaMemoryTypeUnregistered);
}

TEST(Allocation, AStreamReusesWhatItIsYetToFree) {
  const TestStream stream;
  size_t available = 0, total = 0;
  EXPECT_OK(cudaMemGetInfo(&available, &total));
  EXPECT_OK(cudaLaunchHostFunc(stream, [](void*) { ::usleep(100'000); }, nullptr));
  for (int round = 0; round < 12; ++round) {
    void* memory = nullptr;
    EXPECT_OK(cudaMallocAsync(&memory, total / 10, stream));
    EXPECT_OK(cudaFreeAsync(memory, stream));
  }
  EXPECT_OK(cudaStreamSynchronize(stream));
}

__global__ void double_each(int* values) { values[threadIdx.x] *= 2; }

TEST(Allocation, KernelsReachRegisteredAndManagedMemory) {
  std::vector<int> values = {1, 2, 3};
  int* mapped = nullptr;
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaHostGetDevicePointer(&mapped, values.data(), 0));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaHostRegister(nullptr, 12, 0));
  EXPECT_OK(cudaHostRegister(values.data(), 12, cudaHostRegisterMapped));
  EXPECT_REFUSED(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(&values[2], 4, 0));
  EXPECT_EQ(type_of(&values[2]), cudaMemoryTypeHost);
  EXPECT_OK(cudaHostGetDevicePointer(&mapped, values.data(), 0));
  double_each<<<1, 3>>>(mapped);
  EXPECT_OK(cudaHostUnregister(values.data()));
  EXPECT_REFUSED(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(values.data()));
  EXPECT_EQ(values, std::vector({2, 4, 6}));

  int* managed = nullptr;
  EXPECT_OK(cudaMallocManaged(&managed, 4));
  *managed = 21;
  EXPECT_OK(cudaMemPrefetchAsync(managed, 4, 0));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaMemAdvise(managed, 5, cudaMemAdviseSetReadMostly, 0));
  double_each<<<1, 1>>>(managed);
  wait_for_device();
  EXPECT_EQ(*managed, 42);
  EXPECT_OK(cudaFree(managed));
}

__global__ void take_mebibytes(void** results) { results[threadIdx.x] = malloc(1 << 20); }

TEST(Allocation, TheKernelsHeapKeepsToItsLimit) {
  EXPECT_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 3 << 20));
  DeviceVector<void*> results(5);
  take_mebibytes<<<1, 5>>>(results.data());
  const std::vector<void*> given = results.to_host();
  EXPECT_EQ(std::count(given.begin(), given.end(), nullptr), 2);
}

TEST(Copies, LargeOnesAreExactAtBothEnds) {
  std::vector<int> values = counting(3'000'001);
  DeviceVector<int> device(values);
  EXPECT_OK(cudaMemset(device.data() + 1, 0xff, 4'000'000));
  std::fill_n(&values[1], 1'000'000, -1);
  EXPECT_TRUE(device.to_host() == values);
}

TEST(Copies, MustLieWithinAnAllocation) {
  DeviceVector<int> device(2);
  int host[3] = {};
  EXPECT_REFUSED(cudaErrorInvalidValue,
                 cudaMemcpy(device.data(), host, 12, cudaMemcpyHostToDevice));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaMemcpy(host, device.data() + 1, 8, cudaMemcpyDefault));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaMemcpy(host, device.data(), 8, cudaMemcpyHostToDevice));
  EXPECT_REFUSED(cudaErrorInvalidValue,
                 cudaMemcpy(nullptr, device.data(), 8, cudaMemcpyDeviceToHost));
  EXPECT_REFUSED(cudaErrorInvalidPitchValue,
                 cudaMemcpy2D(host, 2, device.data(), 4, 4, 2, cudaMemcpyDefault));
  EXPECT_OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault));
}

TEST(Copies, APageableSourceMayChangeAtOnce) {
  DeviceVector<int> small(3), large(100'000);
  const TestStream stream;
  std::vector<int> values = counting(large.size());
  Gate gate(stream);
  EXPECT_OK(
      cudaMemcpyAsync(small.data(), &values[5], small.bytes(), cudaMemcpyHostToDevice, stream));
  values[5] = -1;
  gate.open();
  EXPECT_OK(
      cudaMemcpyAsync(large.data(), values.data(), large.bytes(), cudaMemcpyHostToDevice, stream));
  values.back() = -1;
  EXPECT_EQ(small.to_host(), std::vector({5, 6, 7}));
  EXPECT_EQ(large.to_host().back(), 99'999);
}

TEST(Copies, BoxesRespectPitchesAndCorners) {
  constexpr size_t width = 300, height = 400, depth = 3;
  std::vector<int> values = counting(width * height * depth);
  const cudaExtent whole = make_cudaExtent(4 * width, height, depth);
  cudaMemcpy3DParms copy{};
  EXPECT_OK(cudaMalloc3D(&copy.dstPtr, whole));
  EXPECT_OK(cudaMemset3D(copy.dstPtr, 0xff, whole));
  copy.srcPtr = make_cudaPitchedPtr(values.data(), 4 * width, width, height);
  copy.srcPos = make_cudaPos(4 * 2, 1, 0);
  copy.dstPos = make_cudaPos(4 * 1, 0, 1);
  copy.extent = make_cudaExtent(4 * 298, 399, 2);
  copy.kind = cudaMemcpyHostToDevice;
  EXPECT_OK(cudaMemcpy3D(&copy));
  EXPECT_OK(cudaMemcpy2D(values.data(), 4 * width, copy.dstPtr.ptr, copy.dstPtr.pitch, 4 * width,
                         height * depth, cudaMemcpyDeviceToHost));
  for (size_t index = 0; index < values.size(); ++index) {
    const size_t x = index % width, y = index / width % height, z = index / width / height;
    const bool copied = x >= 1 && x < 299 && y < 399 && z >= 1;
    ASSERT_EQ(values[index], copied ? int(((z - 1) * height + y + 1) * width + x + 1) : -1)
        << index;
  }
  EXPECT_OK(cudaFree(copy.dstPtr.ptr));
}

TEST(Copies, ABoxMustFitItsRowsAndSlices) {
  const DeviceVector<char> from(4096), to(4096);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(from.data(), 16, 16, 4);
  copy.dstPtr = make_cudaPitchedPtr(to.data(), 16, 16, 4);
  copy.extent = make_cudaExtent(16, 4, 2);
  copy.kind = cudaMemcpyDefault;
  EXPECT_OK(cudaMemcpy3D(&copy));
  for (const cudaPos corner : {make_cudaPos(1, 0, 0), make_cudaPos(0, 1, 0)}) {
    copy.dstPos = corner;
    EXPECT_REFUSED(cudaErrorInvalidValue, cudaMemcpy3D(&copy));
  }
}

__device__ int tally[2] = {1, 2};
__managed__ int* second_tally = &tally[1];
__managed__ int increment = 10;

__global__ void add_to_tally() { *second_tally += increment; }

int tally_after_a_launch() {
  int value = 0;
  add_to_tally<<<1, 1>>>();
  check_cuda(cudaMemcpyFromSymbol(&value, tally, sizeof value, sizeof value),
             "cudaMemcpyFromSymbol");
  return value;
}

TEST(Variables, StartAgainAfterAReset) {
  EXPECT_EQ(type_of(&increment), cudaMemoryTypeManaged);
  EXPECT_EQ(tally_after_a_launch(), 12);
  increment = 100;
  EXPECT_EQ(tally_after_a_launch(), 112);
  EXPECT_OK(cudaDeviceReset());
  EXPECT_EQ(increment, 10);
  EXPECT_EQ(tally_after_a_launch(), 12);
}

TEST(Variables, MustBeNamedRightly) {
  int value = 0;
  EXPECT_REFUSED(cudaErrorInvalidSymbol, cudaMemcpyToSymbol("tally", &value, 4));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaMemcpyToSymbol(tally, &value, 4, 5));
  EXPECT_REFUSED(cudaErrorInvalidMemcpyDirection,
                 cudaMemcpyToSymbol(tally, &value, 4, 0, cudaMemcpyDeviceToHost));
}

} // namespace

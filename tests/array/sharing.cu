// Arrays beside native buffers, CUDA, DLPack and other devices.
#include "common.h"

#include <dlpack/dlpack.h>
#include <heddle/heddle.h>

namespace {

__global__ void count_up(float* values) { values[threadIdx.x] = threadIdx.x; }

TEST(Sharing, ABufferBecomesAnArrayWithoutACopy) {
  const heddle::Buffer<int, 2> buffer({2, 2}, std::vector{1, 2, 3, 4});
  Array a = xp::from_buffer(buffer);
  EXPECT_EQ((xp::to_buffer<int, 2>(a).data()), buffer.data());
  EXPECT_VALUES(a.T(), {1, 3, 2, 4});
  a(0) = 9;
  EXPECT_VALUES(a, {9, 9, 3, 4});
  EXPECT_EQ(buffer.to_vector(), std::vector({1, 2, 3, 4}));
  EXPECT_REFUSED("int32(2, 2) is not a buffer of float32", xp::to_buffer<float, 2>(a));
}

TEST(Sharing, ALoopWritesOneArrayAndNoCopyOfIt) {
  Array a = xp::asarray({1, 2, 3});
  const Array earlier = a;
  const heddle::Buffer<int> buffer = xp::to_writable_buffer<int>(a);
  heddle::forall(3, [values = buffer.view()](int i) { values[i] *= 10; });
  EXPECT_VALUES(a + earlier, {11, 22, 33});
}

TEST(Sharing, CudaPointersGoBothWays) {
  float* raw = nullptr;
  ASSERT_EQ(cudaMalloc(&raw, 4 * sizeof(float)), cudaSuccess);
  count_up<<<1, 4>>>(raw);
  EXPECT_VALUES(sum(xp::from_pointer(raw, {2, 2}), {.axis = 1}), {1, 5});
  EXPECT_REFUSED("has 16 left", xp::from_pointer(raw, {5}));
  EXPECT_EQ(cudaFree(raw), cudaSuccess);

  Array a = xp::zeros(3, xp::float32);
  count_up<<<1, 3>>>(xp::to_writable_buffer<float>(a).data());
  EXPECT_VALUES(a, {0, 1, 2});
}

TEST(Sharing, DlpackKeepsStridesAndFreesOnce) {
  if (xp::Device::current().kind() == "opencl") {
    EXPECT_REFUSED("not supported on this device", to_dlpack(xp::zeros(1)));
    return;
  }
  const std::uint64_t before = xp::usage().bytes;
  {
    DLManagedTensor* tensor = to_dlpack(flip(xp::asarray({{1, 2, 3}, {4, 5, 6}}).T(), 0));
    EXPECT_EQ(tensor->dl_tensor.dtype.code, kDLInt);
    EXPECT_EQ(std::vector(tensor->dl_tensor.strides, tensor->dl_tensor.strides + 2),
              std::vector<Index>({-1, 3}));
    Array back;
    EXPECT_EQ(cost_of([&] { back = xp::from_dlpack(tensor).eval(); }).allocations, 0);
    EXPECT_VALUES(back, {3, 6, 2, 5, 1, 4});
  }
  EXPECT_EQ(xp::usage().bytes, before);
}

TEST(Sharing, RandomArraysHaveTheNativeNumbers) {
  xp::Generator generator(5);
  EXPECT_EQ(generator.uniform(3, xp::float32).to_vector<float>()[2],
            heddle::Random(5, 2).uniform<float>());
  EXPECT_EQ(generator.uniform(3).to_vector<double>()[1], heddle::Random(5, 4).uniform<double>());
}

TEST(Sharing, ThePoolIsReleasedBeforeAnyAllocationFails) {
  xp::ones(1000).eval();
  EXPECT_GT(xp::usage().pooled_bytes, 0);
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, std::size_t{1} << 50), cudaErrorMemoryAllocation);
  cudaGetLastError();
  EXPECT_EQ(xp::usage().pooled_bytes, 0);
}

TEST(Sharing, AResetLosesOldArraysButNotNewOnes) {
  const Array old = xp::asarray({1, 2});
  EXPECT_VALUES(old + 1, {2, 3});
  ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
  EXPECT_REFUSED("device was reset", values_of(old));
  EXPECT_VALUES(xp::asarray({3, 4}) + 1, {4, 5});
}

TEST(Devices, EachArrayHasItsOwn) {
  const std::vector<xp::Device> devices = xp::Device::all();
  if (devices.size() < 2)
    GTEST_SKIP() << "it needs two devices, as array.two_devices has";
  const Array near = xp::asarray({1, 2}, {}, devices[0]) * 2;
  const Array far = xp::asarray({3, 4}, {}, devices[1]) * 2;
  EXPECT_VALUES(near, {2, 4});
  EXPECT_VALUES(far, {6, 8});
  EXPECT_REFUSED("one array is on device 0 (" + devices[0].kind() + ") and another on device 1 (" +
                     devices[1].kind(),
                 near + far);
  EXPECT_VALUES(near + far.to(devices[0]), {8, 12});
  EXPECT_VALUES(matmul(near.to(devices[1]), far) + sort(far(far > 6))(0), {52});
}

} // namespace

// CUDA and the native API in one file.
#include "common.h"

namespace {

__global__ void add_position(int* values) { values[threadIdx.x] += threadIdx.x; }

int square(int x) { return x * x; }

TEST(WithCuda, SharesPointersAndStreams) {
  int* raw = nullptr;
  cudaStream_t handle = nullptr;
  ASSERT_EQ(cudaMalloc(&raw, 3 * sizeof(int)), cudaSuccess);
  ASSERT_EQ(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking), cudaSuccess);
  const heddle::Stream stream = heddle::Stream::borrow(handle);
  {
    const Buffer<int> values = heddle::borrow(raw, 3);
    heddle::tabulate(values, [](int i) { return square(i + 1); }, {.stream = stream});
    add_position<<<1, 3, 0, stream.native_handle()>>>(values.data());
  }
  std::vector<int> found(3);
  EXPECT_EQ(cudaMemcpy(found.data(), raw, 3 * sizeof(int), cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT_EQ(found, std::vector({1, 5, 11}));
  EXPECT_REFUSED("has 12 left", heddle::borrow(raw, 4));
  EXPECT_EQ(cudaFree(raw), cudaSuccess);
  EXPECT_EQ(cudaStreamDestroy(handle), cudaSuccess);
  EXPECT_REFUSED("destroyed", stream.wait());
}

int bytes_in(int count) { return count * sizeof(int); }

TEST(WithCuda, ALoopCallsAFunctionThatUsesSizeof) {
  const Buffer<int> values(3);
  heddle::tabulate(values, [](int i) { return bytes_in(i); });
  EXPECT_EQ(values.to_vector(), std::vector({0, 4, 8}));
}

TEST(WithCuda, LoopsAreCapturedInGraphs) {
  const heddle::Stream stream;
  const Buffer<int> values{1, 2};
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(stream.native_handle(), cudaStreamCaptureModeGlobal);
  forall(2, [to = values.view()](int i) { to[i] *= 3; }, {.stream = stream});
  ASSERT_EQ(cudaStreamEndCapture(stream.native_handle(), &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
  for (int time = 0; time < 2; ++time)
    cudaGraphLaunch(executable, stream.native_handle());
  EXPECT_EQ(values.to_vector(), std::vector({9, 18}));
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

} // namespace

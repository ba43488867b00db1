#include "checks.h"

#include <thread>

namespace {

/// Appends a decimal digit, so that the result shows the order of the launches.
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

class Graphs : public testing::Test {
protected:
  template <class Work> cudaGraph_t capture(Work work) {
    EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    EXPECT_OK(cudaStreamEndCapture(stream, &graphs_.emplace_back()));
    return graphs_.back();
  }

  cudaGraph_t appending(std::initializer_list<int> digits) {
    return capture([&] {
      for (const int digit : digits)
        append<<<1, 1, 0, stream>>>(number.data(), digit);
    });
  }

  int run() {
    EXPECT_OK(cudaGraphLaunch(instance, stream));
    return number.to_host()[0];
  }

  void TearDown() override {
    if (instance)
      EXPECT_OK(cudaGraphExecDestroy(instance));
    for (cudaGraph_t graph : graphs_)
      EXPECT_OK(cudaGraphDestroy(graph));
  }

  TestStream stream;
  DeviceVector<int> number{0};
  cudaGraphExec_t instance = nullptr;

private:
  std::vector<cudaGraph_t> graphs_;
};

TEST_F(Graphs, CapturedWorkRunsOnlyWhenItIsLaunched) {
  EXPECT_OK(cudaGraphInstantiate(&instance, appending({1, 2})));
  EXPECT_EQ(number.to_host()[0], 0);
  EXPECT_EQ(run(), 12);
  EXPECT_EQ(run(), 1212);
}

TEST_F(Graphs, AnUpdateMustKeepTheTopology) {
  EXPECT_OK(cudaGraphInstantiate(&instance, appending({1, 2})));
  cudaGraphExecUpdateResultInfo outcome;
  EXPECT_OK(cudaGraphExecUpdate(instance, appending({3, 4}), &outcome));
  EXPECT_REFUSED(cudaErrorGraphExecUpdateFailure,
                 cudaGraphExecUpdate(instance, appending({5}), &outcome));
  EXPECT_EQ(outcome.result, cudaGraphExecUpdateErrorTopologyChanged);
  EXPECT_EQ(run(), 34);
}

TEST_F(Graphs, AnInstanceIsIndependentOfItsGraph) {
  cudaGraph_t graph = appending({1, 2});
  EXPECT_OK(cudaGraphInstantiate(&instance, graph));
  cudaGraphNode_t root;
  size_t count = 1;
  EXPECT_OK(cudaGraphGetRootNodes(graph, &root, &count));
  EXPECT_OK(cudaGraphDestroyNode(root));
  EXPECT_EQ(run(), 12);
}

TEST_F(Graphs, WaitingForACapturedStreamSpoilsTheCapture) {
  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_REFUSED(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(stream));
  cudaGraph_t graph;
  EXPECT_REFUSED(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph));
  EXPECT_EQ(graph, nullptr);
  EXPECT_OK(cudaStreamSynchronize(stream));
}

TEST_F(Graphs, AForkMustBeJoined) {
  const TestStream side;
  cudaEvent_t fork;
  EXPECT_OK(cudaEventCreate(&fork));
  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_OK(cudaEventRecord(fork, stream));
  EXPECT_OK(cudaStreamWaitEvent(side, fork));
  append<<<1, 1, 0, side>>>(number.data(), 1);
  cudaGraph_t graph;
  EXPECT_REFUSED(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(stream, &graph));
  EXPECT_OK(cudaEventDestroy(fork));
}

TEST_F(Graphs, MayHoldMemoryOfTheirOwn) {
  EXPECT_OK(cudaGraphInstantiate(&instance, capture([&] {
    int* scratch;
    EXPECT_OK(cudaMallocAsync(&scratch, sizeof *scratch, stream));
    EXPECT_OK(cudaMemsetAsync(scratch, 0, sizeof *scratch, stream));
    append<<<1, 1, 0, stream>>>(scratch, 7);
    EXPECT_OK(cudaMemcpyAsync(number.data(), scratch, sizeof *scratch, cudaMemcpyDefault, stream));
    EXPECT_OK(cudaFreeAsync(scratch, stream));
  })));
  EXPECT_EQ(run(), 7);
  EXPECT_EQ(run(), 7);
}

TEST_F(Graphs, WhatACaptureForbidsSpoilsIt) {
  const TestStream side(cudaStreamNonBlocking);
  cudaEvent_t inside, outside;
  EXPECT_OK(cudaEventCreate(&inside));
  EXPECT_OK(cudaEventCreate(&outside));
  const Gate gate(side);
  EXPECT_OK(cudaEventRecord(outside, side));
  const auto expect_spoilt = [&](cudaError_t code, auto call) {
    cudaGraph_t graph;
    EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    EXPECT_OK(cudaEventRecord(inside, stream));
    EXPECT_REFUSED(code, call());
    EXPECT_REFUSED(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph));
  };
  expect_spoilt(cudaErrorStreamCaptureUnsupported, cudaDeviceSynchronize);
  expect_spoilt(cudaErrorCapturedEvent, [&] { return cudaEventQuery(inside); });
  expect_spoilt(cudaErrorCapturedEvent, [&] { return cudaEventSynchronize(inside); });
  expect_spoilt(cudaErrorStreamCaptureIsolation,
                [&] { return cudaStreamWaitEvent(stream, outside); });
  EXPECT_OK(cudaEventDestroy(inside));
  EXPECT_OK(cudaEventDestroy(outside));
}

TEST_F(Graphs, AskingAboutTheDefaultStreamSpoilsNothing) {
  capture([] {
    unsigned flags = 0;
    int priority = 0;
    EXPECT_OK(cudaStreamGetFlags(nullptr, &flags));
    EXPECT_OK(cudaStreamGetPriority(nullptr, &priority));
  });
}

TEST_F(Graphs, ACaptureEndsWithTheThreadWhoseStreamItIs) {
  std::thread([] {
    EXPECT_OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
  }).join();
  EXPECT_OK(cudaMemset(number.data(), 0, sizeof(int)));
}

TEST_F(Graphs, ABodyCannotHoldOrOutliveItsOuterGraph) {
  cudaGraph_t outer = appending({}), body, filled;
  cudaGraphNode_t node;
  EXPECT_OK(cudaGraphAddChildGraphNode(&node, outer, nullptr, 0, appending({})));
  EXPECT_OK(cudaGraphChildGraphNodeGetGraph(node, &body));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaGraphAddChildGraphNode(&node, body, nullptr, 0, outer));
  EXPECT_OK(cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0,
                                          cudaStreamCaptureModeRelaxed));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaGraphDestroy(outer));
  EXPECT_OK(cudaStreamEndCapture(stream, &filled));
}

TEST_F(Graphs, ACooperativeNodeStaysSoWhenItsParametersChange) {
  int* target = number.data();
  int digit = 1;
  void* arguments[] = {&target, &digit};
  cudaGraph_t graph =
      capture([&] { EXPECT_OK(cudaLaunchCooperativeKernel(append, 1, 1, arguments, 0, stream)); });
  cudaGraphNode_t node;
  size_t count = 1;
  cudaKernelNodeParams parameters;
  EXPECT_OK(cudaGraphGetNodes(graph, &node, &count));
  EXPECT_OK(cudaGraphKernelNodeGetParams(node, &parameters));
  parameters.gridDim = 1 << 20;
  EXPECT_REFUSED(cudaErrorCooperativeLaunchTooLarge,
                 cudaGraphKernelNodeSetParams(node, &parameters));
}

TEST(GraphsAfterAReset, HaveLostTheirKernels) {
  cudaGraph_t graph;
  cudaGraphExec_t instance;
  EXPECT_OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
  append<<<1, 1, 0, cudaStreamPerThread>>>(nullptr, 1);
  EXPECT_OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  EXPECT_OK(cudaDeviceReset());
  EXPECT_OK(cudaGraphInstantiate(&instance, graph));
  EXPECT_REFUSED(cudaErrorInvalidValue, cudaGraphLaunch(instance, nullptr));
  EXPECT_OK(cudaGraphExecDestroy(instance));
  EXPECT_OK(cudaGraphDestroy(graph));
}

} // namespace

#pragma once

#include "harness/device_vector.h"

#include <gtest/gtest.h>

#define EXPECT_OK(...) EXPECT_EQ((__VA_ARGS__), cudaSuccess)

/// The call fails with `code`, which is the last error until it has been fetched.
#define EXPECT_REFUSED(code, ...)                                                                  \
  do {                                                                                             \
    EXPECT_EQ((__VA_ARGS__), code);                                                                \
    EXPECT_EQ(cudaGetLastError(), code);                                                           \
    EXPECT_OK(cudaGetLastError());                                                                 \
  } while (false)

inline __device__ void await(const volatile int* flag) {
  while (*flag == 0) {
  }
}

static __global__ void await_flag(const int* flag) { await(flag); }

/// Holds up a stream until it is opened, so that tests of order need no timing.
class Gate {
public:
  explicit Gate(cudaStream_t stream) {
    check_cuda(cudaMallocHost(&flag_, sizeof *flag_), "cudaMallocHost");
    *flag_ = 0;
    await_flag<<<1, 1, 0, stream>>>(flag_);
  }
  ~Gate() {
    open();
    cudaFreeHost(flag_);
  }

  void open() { __atomic_store_n(flag_, 1, __ATOMIC_SEQ_CST); }

private:
  int* flag_ = nullptr;
};

class TestStream {
public:
  explicit TestStream(unsigned flags = cudaStreamDefault) {
    check_cuda(cudaStreamCreateWithFlags(&stream_, flags), "cudaStreamCreateWithFlags");
  }
  ~TestStream() { cudaStreamDestroy(stream_); }
  operator cudaStream_t() const { return stream_; }

private:
  cudaStream_t stream_ = nullptr;
};

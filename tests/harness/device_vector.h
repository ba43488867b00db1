// Device memory for tests. A CUDA error throws, which fails the test and gives the error's name.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <vector>

inline void check_cuda(cudaError_t status, const char* action) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string(action) + " gave " + cudaGetErrorName(status));
}

/// Waits for the device, and throws if a launch was refused or a kernel failed.
inline void wait_for_device() {
  check_cuda(cudaGetLastError(), "an earlier call");
  check_cuda(cudaDeviceSynchronize(), "waiting for the device");
}

template <class T> class DeviceVector {
public:
  /// Filled with zero bytes.
  explicit DeviceVector(std::size_t size) : size_(size) {
    check_cuda(cudaMalloc(&data_, bytes()), "cudaMalloc");
    check_cuda(cudaMemset(data_, 0, bytes()), "cudaMemset");
    check_cuda(cudaStreamSynchronize(nullptr), "cudaStreamSynchronize");
  }
  DeviceVector(const std::vector<T>& values) : DeviceVector(values.size()) {
    check_cuda(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice), "cudaMemcpy");
  }
  DeviceVector(std::initializer_list<T> values) : DeviceVector(std::vector<T>(values)) {}
  DeviceVector(const DeviceVector&) = delete;
  DeviceVector& operator=(const DeviceVector&) = delete;
  ~DeviceVector() { cudaFree(data_); }

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  /// The values once all work on the device has finished.
  std::vector<T> to_host() const {
    wait_for_device();
    std::vector<T> values(size_);
    check_cuda(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost), "cudaMemcpy");
    return values;
  }

private:
  T* data_ = nullptr;
  std::size_t size_;
};

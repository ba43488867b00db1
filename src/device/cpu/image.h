#pragma once

#include "device/cpu/kernel.h"

namespace heddle::cpu {

/// An image's variables, which all variants of its kernels share, and the kernels it has used.
class CpuImage final : public LoadedImage {
public:
  static Expected<std::unique_ptr<LoadedImage>> load(DeviceState& device, const LinkedImage& image,
                                                     const ManagedStorage& managed);
  ~CpuImage() override;

  Kernel& kernel(std::size_t index) override;
  std::byte* variable(std::size_t index) override { return variables_[index]; }

private:
  CpuImage(DeviceState& device, const LinkedImage& image)
      : device_(device), image_(image), kernels_(image.kernels.size()) {}
  Expected<std::byte*> allocate(const VariableInfo& variable);

  DeviceState& device_;
  const LinkedImage& image_;
  std::vector<std::byte*> allocations_;
  std::vector<std::byte*> variables_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<CpuKernel>> kernels_;
};

} // namespace heddle::cpu

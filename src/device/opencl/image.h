#pragma once

#include "device/opencl/kernel.h"

namespace heddle::opencl {

/// An image's variables, the table through which its kernels find them, and those kernels.
class OpenClImage final : public LoadedImage {
public:
  static Expected<std::unique_ptr<LoadedImage>> load(Context& context, const LinkedImage& image,
                                                     const ManagedStorage& managed);

  Kernel& kernel(std::size_t index) override { return *kernels_[index]; }
  std::byte* variable(std::size_t index) override { return variables_[index]; }

private:
  OpenClImage() = default;
  Expected<std::byte*> place(Context& context, const VariableInfo& variable, std::byte* on_host);

  std::vector<OwnedMemory> allocations_;
  std::vector<std::byte*> variables_;
  OwnedMemory table_;
  std::vector<std::unique_ptr<OpenClKernel>> kernels_;
};

} // namespace heddle::opencl

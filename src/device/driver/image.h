#pragma once

#include "device/driver/kernel.h"

namespace heddle::driver {

/// An image's variables, in one allocation that all its kernels' modules point into. A managed
/// variable stays where the host has it, and is pinned there.
class GpuImage final : public LoadedImage {
public:
  static Expected<std::unique_ptr<LoadedImage>> load(Context& context, const LinkedImage& image,
                                                     const ManagedStorage& managed);
  ~GpuImage() override;

  Kernel& kernel(std::size_t index) override { return *kernels_[index]; }
  std::byte* variable(std::size_t index) override { return variables_[index]; }

private:
  explicit GpuImage(Context& context) : context_(context) {}
  Status place(const LinkedImage& image, const ManagedStorage& managed);
  Status initialise(const LinkedImage& image, const ManagedStorage& managed);

  Context& context_;
  std::span<std::byte> allocation_;
  std::vector<ByteView> pinned_;
  std::vector<std::byte*> variables_;
  std::vector<std::unique_ptr<DriverKernel>> kernels_;
};

} // namespace heddle::driver

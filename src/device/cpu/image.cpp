#include "device/cpu/image.h"

#include "runtime/initial_value.h"

#include <algorithm>

namespace heddle::cpu {

Expected<std::unique_ptr<LoadedImage>> CpuImage::load(DeviceState& device, const LinkedImage& image,
                                                      const ManagedStorage& managed) {
  std::unique_ptr<CpuImage> loaded(new CpuImage(device, image));
  for (std::size_t index = 0; index < image.variables.size(); ++index) {
    std::byte* storage = managed.addresses[index];
    if (!storage)
      storage = HEDDLE_TRY(loaded->allocate(image.variables[index]));
    loaded->variables_.push_back(storage);
  }
  for (std::size_t index = 0; index < image.variables.size(); ++index)
    if (!managed.addresses[index] || !managed.in_use)
      write_initial_value(image.variables[index], loaded->variables_, loaded->variables_[index]);
  for (std::size_t index = 0; device.checker && index < image.variables.size(); ++index)
    device.checker->add_region({loaded->variables_[index], image.variables[index].size},
                               fmt::format("the variable '{}'", image.variables[index].symbol),
                               false);
  return loaded;
}

CpuImage::~CpuImage() {
  for (std::byte* memory : allocations_)
    device_.memory.deallocate(memory);
}

Expected<std::byte*> CpuImage::allocate(const VariableInfo& variable) {
  const Expected<std::byte*> memory =
      device_.memory.allocate(std::max(variable.size, variable.size + variable.alignment));
  if (!memory)
    return user_error(memory.error().code, "no room for variable '{}': {}", variable.symbol,
                      memory.error().message);
  allocations_.push_back(*memory);
  return __builtin_align_up(*memory, variable.alignment);
}

Kernel& CpuImage::kernel(std::size_t index) {
  const std::scoped_lock lock(mutex_);
  if (!kernels_[index])
    kernels_[index] =
        std::make_unique<CpuKernel>(device_, image_, image_.kernels[index], variables_.data());
  return *kernels_[index];
}

} // namespace heddle::cpu

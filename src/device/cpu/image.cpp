#include "device/cpu/image.h"

#include <algorithm>
#include <cstring>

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
      loaded->initialise(image.variables[index], loaded->variables_[index]);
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

void CpuImage::initialise(const VariableInfo& variable, std::byte* storage) const {
  std::byte* rest = std::ranges::copy(variable.initial_value, storage).out;
  std::fill(rest, storage + variable.size, std::byte{0});
  for (const Relocation& relocation : variable.relocations) {
    const std::uintptr_t address =
        reinterpret_cast<std::uintptr_t>(variables_[relocation.target]) + relocation.addend;
    std::memcpy(storage + relocation.offset, &address, sizeof address);
  }
}

Kernel& CpuImage::kernel(std::size_t index) {
  const std::scoped_lock lock(mutex_);
  if (!kernels_[index])
    kernels_[index] =
        std::make_unique<CpuKernel>(device_, image_, image_.kernels[index], variables_.data());
  return *kernels_[index];
}

} // namespace heddle::cpu

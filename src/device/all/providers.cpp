#include "device/all/providers.h"

#include "device/cpu/device.h"
#include "device/cuda/device.h"
#include "device/hip/device.h"
#include "device/opencl/device.h"

namespace heddle {

std::span<const DeviceProvider> all_device_providers() {
  // Never destroyed, since a static destructor may be the first to want a device.
  static const std::vector<DeviceProvider>& providers = *[] {
    const std::span<const DeviceProvider> cpu = cpu_device_providers();
    auto* all = new std::vector(cpu.begin(), cpu.end());
    all->push_back(cuda_device_provider());
    all->push_back(hip_device_provider());
    all->push_back(opencl_device_provider());
    return all;
  }();
  return providers;
}

} // namespace heddle

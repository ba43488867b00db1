#include "tools/heddle/devices.h"

#include "device/cpu/device.h"

#include <algorithm>

namespace heddle {
namespace {

std::string standing_of(DeviceKind kind, const Settings& wanted, const Settings& in_effect) {
  const auto place = std::ranges::find(in_effect.devices, kind, &DeviceSelector::kind);
  if (place == in_effect.devices.begin())
    return "default";
  if (place != in_effect.devices.end())
    return fmt::format("device {}", place - in_effect.devices.begin());
  if (wanted.devices.empty())
    return fmt::format("passed over: used only with HEDDLE_DEVICE={}", name_of(kind));
  return "passed over: HEDDLE_DEVICE does not name it";
}

} // namespace

Status list_devices() {
  const Settings wanted = HEDDLE_TRY(Settings::from_environment());
  const auto runtime = HEDDLE_TRY(Runtime::create(wanted, cpu_device_providers()));
  for (const DeviceProvider& provider : cpu_device_providers()) {
    const auto devices = provider.open(*runtime);
    if (!devices) {
      fmt::print("{:<11}passed over: {}\n", name_of(provider.kind), devices.error().message);
      continue;
    }
    for (const std::unique_ptr<Device>& device : *devices) {
      const DeviceProperties& properties = device->properties();
      fmt::print("{:<11}{}\n", name_of(provider.kind), properties.name);
      fmt::print("{:<11}processors: {}, memory: {} MiB, compute capability: {}.{}\n", "",
                 properties.processors, properties.memory_bytes >> 20, properties.capability_major,
                 properties.capability_minor);
      fmt::print("{:<11}{}\n", "", standing_of(provider.kind, wanted, runtime->settings()));
    }
  }
  return {};
}

} // namespace heddle

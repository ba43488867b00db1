#include "tools/heddle/devices.h"

#include "device/all/providers.h"

#include <algorithm>

namespace heddle {
namespace {

/// What the user would write for it in HEDDLE_DEVICE.
std::string label_of(DeviceSelector selector) {
  return selector.kind >= DeviceKind::Cuda ? selector.text() : std::string(name_of(selector.kind));
}

std::string standing_of(DeviceSelector selector, const DeviceProperties& device,
                        const Runtime& runtime) {
  const std::span<const DeviceSelector> chosen = runtime.selection();
  const auto place = std::ranges::find(chosen, selector);
  if (place == chosen.begin())
    return "default";
  if (place != chosen.end())
    return fmt::format("device {}", place - chosen.begin());
  if (!device.obstacle.empty())
    return "passed over: " + device.obstacle;
  if (!runtime.settings().devices.empty())
    return "passed over: HEDDLE_DEVICE does not name it";
  return fmt::format("passed over: used only with HEDDLE_DEVICE={}", label_of(selector));
}

void describe(DeviceSelector selector, const DeviceProperties& device, const Runtime& runtime) {
  fmt::print("{:<11}{}{}\n", label_of(selector), device.name,
             device.integrated ? " (integrated)" : "");
  fmt::print("{:<11}processors: {}, memory: {} MiB, compute capability: {}.{}\n", "",
             device.processors, device.memory_bytes >> 20, device.capability_major,
             device.capability_minor);
  fmt::print("{:<11}{}\n", "", standing_of(selector, device, runtime));
}

} // namespace

Status list_devices() {
  const auto runtime =
      HEDDLE_TRY(Runtime::create(HEDDLE_TRY(Settings::from_environment()), all_device_providers()));
  for (const DeviceProvider& provider : all_device_providers()) {
    const auto devices = provider.open(*runtime);
    if (!devices) {
      fmt::print("{:<11}passed over: {}\n", name_of(provider.kind), devices.error().message);
      continue;
    }
    for (unsigned index = 0; index < devices->size(); ++index)
      describe({provider.kind, index}, (*devices)[index]->properties(), *runtime);
  }
  return {};
}

} // namespace heddle

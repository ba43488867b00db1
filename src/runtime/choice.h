#pragma once

#include "runtime/runtime.h"

namespace heddle {

struct ChosenDevice {
  DeviceSelector selector; ///< Always has an index.
  std::unique_ptr<Device> device;
};

/// The devices that the runtime's settings name, in that order. If they name none: the discrete
/// GPUs of the first provider that offers any, or else the first provider's devices.
Expected<std::vector<ChosenDevice>> choose_devices(Runtime& runtime,
                                                   std::span<const DeviceProvider> providers);

} // namespace heddle

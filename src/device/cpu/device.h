#pragma once

#include "runtime/runtime.h"

namespace heddle {

/// The devices `cpu` and `reference`, in that order.
std::span<const DeviceProvider> cpu_device_providers();

} // namespace heddle

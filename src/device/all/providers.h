#pragma once

#include "runtime/runtime.h"

namespace heddle {

/// Every kind of device, the CPU first and GPUs in order of preference.
std::span<const DeviceProvider> all_device_providers();

} // namespace heddle

#pragma once

#include "runtime/runtime.h"

namespace heddle {

/// NVIDIA's GPUs, as its driver numbers them. The driver itself obeys CUDA_VISIBLE_DEVICES.
DeviceProvider cuda_device_provider();

} // namespace heddle

#pragma once

#include "runtime/runtime.h"

namespace heddle {

/// AMD's GPUs, as HIP numbers them. HIP itself obeys HIP_VISIBLE_DEVICES and CUDA_VISIBLE_DEVICES.
DeviceProvider hip_device_provider();

} // namespace heddle

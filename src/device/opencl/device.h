#pragma once

#include "runtime/runtime.h"

namespace heddle {

/// The devices of every OpenCL platform. Opening a platform loads a compiler, so none is the
/// default.
DeviceProvider opencl_device_provider();

} // namespace heddle

#pragma once

#include "device/opencl/api.h"
#include "protocol/messages.h"
#include "runtime/properties.h"

namespace heddle::opencl {

/// What a driver says of one device. A driver that cannot say appears as a device with an obstacle.
struct Hardware {
  cl_device_id id = nullptr;
  DeviceProperties properties;
  GpuTarget target;
  cl_device_svm_capabilities sharing = 0;
  std::uint64_t local_bytes = 0;
  bool runs_on_host = false;
};

/// Devices that can be used come first.
std::vector<Hardware> discover(const Api& api);

} // namespace heddle::opencl

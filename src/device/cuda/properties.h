#pragma once

#include "device/cuda/libcuda.h"

namespace heddle::cuda {

/// Needs no context.
Expected<DeviceProperties> read_properties(const Libcuda& libcuda, DeviceHandle device);

} // namespace heddle::cuda

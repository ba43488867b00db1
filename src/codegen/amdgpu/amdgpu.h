#pragma once

#include "ir/device_library.h"
#include "protocol/messages.h"

namespace heddle::amdgpu {

/// Compiles a kernel to an AMD code object.
Expected<GpuKernel> compile(const GpuCompileRequest& request, const ir::DeviceLibrary& library);

} // namespace heddle::amdgpu

#pragma once

#include "ir/device_library.h"
#include "protocol/messages.h"

namespace heddle::spirv {

/// Compiles a kernel to SPIR-V.
Expected<GpuKernel> compile(const GpuCompileRequest& request, const ir::DeviceLibrary& library);

} // namespace heddle::spirv

#pragma once

#include "ir/device_library.h"
#include "protocol/messages.h"

namespace heddle::nvptx {

/// Compiles a kernel to PTX.
Expected<GpuKernel> compile(const GpuCompileRequest& request, const ir::DeviceLibrary& library);

} // namespace heddle::nvptx

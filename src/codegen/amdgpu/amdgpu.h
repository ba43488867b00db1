#pragma once

#include "ir/device_library.h"
#include "protocol/messages.h"

namespace heddle::amdgpu {

/// Compiles a kernel to a linked code object of version 5, which takes the kernel's own parameters
/// and learns the rest as protocol/amd_abi.h says. The target's architecture is a processor, such
/// as "gfx90a"; the code runs with XNACK and ECC on or off.
Expected<GpuKernel> compile(const GpuCompileRequest& request, const ir::DeviceLibrary& library);

} // namespace heddle::amdgpu

#pragma once

#include "ir/device_library.h"
#include "protocol/messages.h"

namespace heddle::cpu {

/// Compiles a kernel to run a whole block at a time, with its threads in the lanes of vectors.
/// Fails with NotSupported, and the reason, for a kernel that only the reference back end can run.
Expected<CompiledKernel> compile(const CompileRequest& request, const ir::DeviceLibrary& library);

} // namespace heddle::cpu

#pragma once

#include "ir/device_library.h"
#include "protocol/messages.h"

namespace heddle::reference {

/// Compiles a kernel as an ordinary function that runs one thread, and calls the device wherever
/// threads meet. It assumes nothing about the launch, and is kept simple enough to trust.
Expected<CompiledKernel> compile(const CompileRequest& request, const ir::DeviceLibrary& library);

} // namespace heddle::reference

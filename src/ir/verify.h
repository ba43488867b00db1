#pragma once

#include "ir/device_library.h"
#include "support/error.h"

#include <llvm/IR/Module.h>

namespace heddle::ir {

/// Checks that `module` stays within the dialect. The error has one compiler diagnostic for each
/// thing that does not: an undefined symbol, assembly, or a construct that no back end can lower.
Status verify_dialect(llvm::Module& module, const DeviceLibrary& library);

} // namespace heddle::ir

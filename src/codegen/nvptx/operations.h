#pragma once

#include <llvm/IR/Module.h>

namespace heddle::nvptx {

/// Turns the dialect's operations into PTX's instructions and the driver's system calls.
///
/// Needs:  the device library linked in, since it uses some of them.
/// Leaves: no Op.
void lower_operations(llvm::Module& module);

} // namespace heddle::nvptx

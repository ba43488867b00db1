#pragma once

#include <llvm/IR/Module.h>

namespace heddle::frontend {

/// Plain C++ calls the host's library where CUDA has a function of its own: to assert, abort and
/// allocate. This gives such calls their meaning on a device.
///
/// Needs:  a module from Clang.
/// Leaves: operations of the dialect in their place. Other undefined functions stay.
void translate_host_library(llvm::Module& module);

} // namespace heddle::frontend

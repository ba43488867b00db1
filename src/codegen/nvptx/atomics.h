#pragma once

#include <llvm/IR/Module.h>

namespace heddle::nvptx {

/// Keeps the order and scope of read-modify-write operations. LLVM writes each as a bare `atom`,
/// which is relaxed and reaches only as far as the device.
///
/// Needs:  optimised code.
/// Leaves: each of them relaxed, between fences if it was not; those of system scope as assembly;
///         no scope that PTX lacks.
void lower_atomics(llvm::Module& module);

} // namespace heddle::nvptx

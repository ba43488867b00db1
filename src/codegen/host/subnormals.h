#pragma once

#include <llvm/IR/Module.h>

namespace heddle::host {

/// Honours -ftz, which flushes subnormal floats but never doubles. The processor's own mode is free
/// but flushes both, so a kernel that computes with doubles has its float results flushed by
/// instructions instead.
///
/// Needs:  only the user's functions, before the device library is linked.
/// Leaves: returns whether the kernel must run in the processor's mode.
bool apply_subnormal_flushing(llvm::Module& module);

} // namespace heddle::host

// AMD's rules for where things live. Spaces 0, 1, 3 and 4 mean what they do in kernel IR.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::amdgpu {

/// Needs:  a module that has adopted the target.
/// Leaves: `kernel` replaced by the entry point, which takes the same parameters; allocas in the
///         private space; no byval; constants in the constant space.
void place_memory(llvm::Function& kernel);

/// After optimisation: gives storage to the shared variables, which have been declarations so that
/// LLVM assumed nothing of their contents.
void define_shared_variables(llvm::Module& module);

} // namespace heddle::amdgpu

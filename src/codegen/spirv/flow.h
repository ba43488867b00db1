// Calls and control flow, made as plain as OpenCL wants them.
#pragma once

#include "codegen/common/kernel.h"

namespace heddle::spirv {

/// Inlines every call. Refuses recursion.
Status flatten(codegen::Kernel& kernel);

/// Leaves: no switch, no irreducible loop, no Trap and nothing unreachable: such a thread returns.
void simplify_flow(llvm::Function& kernel);

/// The blocks that some threads of a block may reach without the others, or more often.
///
/// Needs: no calls but of declarations; arguments read from the buffer that is the parameter.
llvm::DenseSet<const llvm::BasicBlock*> find_divergent_blocks(llvm::Function& kernel);

} // namespace heddle::spirv

#pragma once

#include <llvm/IR/Module.h>

namespace heddle::nvptx {

/// Gives __sinf, __expf, __fdividef and their kin to the special function unit.
///
/// Needs: the device library not yet linked in, since it has portable versions of them.
void use_approximate_instructions(llvm::Module& module);

/// PTX's conversions to integer saturate by themselves, where LLVM would add comparisons.
///
/// Needs: optimised code, or the optimiser would undo it.
void use_saturating_conversions(llvm::Module& module);

} // namespace heddle::nvptx

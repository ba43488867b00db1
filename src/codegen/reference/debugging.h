#pragma once

#include <llvm/IR/Module.h>

namespace heddle::reference {

/// Makes code that a stock debugger can step through. What has no fixed address (threadIdx and its
/// like, shared and device variables) becomes a local variable of each function.
///
/// Needs:  debug information with variables.
/// Leaves: functions that nothing will optimise.
void prepare_for_debugger(llvm::Module& module);

} // namespace heddle::reference

// Each kernel is a module of its own, so the variables that kernels share lie in global memory that
// the runtime owns, even the __constant__ ones.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::nvptx {

/// Leaves: the runtime's __constant__ variables as constants in the global space.
void move_constants_to_global(llvm::Module& module);

/// Needs:  optimised code, for it is easier to optimise while each variable is a symbol.
/// Leaves: the runtime's variables reached through ptx::variable_table_symbol, and constants read
///         through the read-only cache; static shared variables defined.
void place_variables(llvm::Module& module);

} // namespace heddle::nvptx

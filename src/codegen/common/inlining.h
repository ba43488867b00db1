#pragma once

#include <llvm/IR/Module.h>

namespace heddle::codegen {

/// Marks each function as always or never inlined. Those that stay are recursive, very large or on
/// a rare path.
void choose_inlining(llvm::Module& module);

} // namespace heddle::codegen

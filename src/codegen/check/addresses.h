// An address must lie in the same variable or allocation as the pointer that it was computed from.
// The test is inline, and the runtime is called only when it fails.
#pragma once

#include "codegen/check/origins.h"
#include "codegen/check/prober.h"

namespace heddle::check {

/// Does nothing unless `instruction` is an Access.
void test_address(llvm::Instruction& instruction, Origins& origins, Prober& prober);

/// For the accesses to local variables that promotion to registers would silently drop.
void test_constant_indices(llvm::Function& function, Prober& prober);

/// For copies of whole structs, whose alignment is lost when they are cut into pieces.
void test_block_alignment(llvm::Function& function, Prober& prober);

} // namespace heddle::check

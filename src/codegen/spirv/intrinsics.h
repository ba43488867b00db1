#pragma once

#include <llvm/IR/Function.h>

namespace heddle::spirv {

/// Whether OpenCL has an exact equivalent of `instruction`, which calls an intrinsic.
bool is_native_intrinsic(const llvm::Instruction& instruction);

/// Spells out other intrinsics in plain instructions, and drops those that are only hints.
///
/// Leaves: only native intrinsics, and those that nothing here knows.
void expand_intrinsics(llvm::Function& kernel);

} // namespace heddle::spirv

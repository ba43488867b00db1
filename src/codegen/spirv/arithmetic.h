#pragma once

#include "codegen/spirv/target.h"

#include <llvm/IR/Function.h>

namespace heddle::spirv {

/// Spells out, in plain instructions, the arithmetic that SPIR-V lacks or does less exactly.
///
/// Needs:  arithmetic on vectors already done by element.
/// Leaves: no freeze or hint; no division of more than 64 bits; only native intrinsics, and those
///         that nothing here knows. Structs that intrinsics gave are built by insertvalue.
void expand_arithmetic(llvm::Function& kernel, const Abilities& abilities);

/// SPIR-V's booleans are not numbers. Leaves only logic, selects and extensions on them.
void legalise_booleans(llvm::Function& kernel);

} // namespace heddle::spirv

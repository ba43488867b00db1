// Sizes that a kernel takes as arguments seldom change between launches, and some make far better
// code as constants: divisors, the bounds of short loops, and small strides.
#pragma once

#include "protocol/messages.h"

#include <llvm/IR/Function.h>

namespace heddle::cpu {

/// The arguments of a prepared kernel that are used in those ways.
std::vector<ArgumentWord> find_telling_arguments(llvm::Function& kernel);

/// Replaces the loads of those arguments with their values.
void fold_arguments(llvm::Function& kernel, llvm::ArrayRef<ArgumentWord> known);

} // namespace heddle::cpu

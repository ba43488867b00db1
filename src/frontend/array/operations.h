#pragma once

#include "frontend/array/numbers.h"

namespace heddle::fusion {

/// An element-wise operation, with NumPy's meaning. The operands have one type, but for Select's
/// first. Nothing is contracted, so a result does not depend on what it was fused with.
Number emit_operation(llvm::IRBuilderBase& builder, Operation operation, Dtype result,
                      llvm::ArrayRef<Number> operands);

/// What leaves the other operand of a reduction as it is. For ArgMin and ArgMax, it is the value
/// that all others match or beat.
Number identity_of(llvm::IRBuilderBase& builder, Operation operation, Dtype type);

} // namespace heddle::fusion

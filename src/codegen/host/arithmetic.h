// Arithmetic that a host processor does differently from a GPU. Both CPU back ends use this, so
// that they agree bit for bit.
#pragma once

#include "codegen/common/arithmetic.h"
#include "codegen/host/target.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::host {

/// Settles, before optimisation, which multiplications and additions are fused.
void settle_contraction(llvm::Module& module, const Target& target);

/// The ReciprocalSqrt of a float or of each element of a vector.
llvm::Value* reciprocal_sqrt(llvm::IRBuilderBase& builder, llvm::Value* value,
                             const Target& target);

/// Lowers each scalar ReciprocalSqrt that is left in `module`.
void lower_reciprocal_sqrt(llvm::Module& module, const Target& target);

} // namespace heddle::host

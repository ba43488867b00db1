// The last steps from a gang's vectors to the processor's. LLVM could take them itself, but it
// makes poor code of masks that are wider than a register or that live across blocks.
#pragma once

#include <llvm/IR/Function.h>

namespace heddle::cpu {

/// Splits each vector of more than `lanes` elements into pieces of that many. Run before LLVM's
/// optimisation, this also lets the rows of a gang share whatever they have in common.
///
/// Needs:  SSA values rather than allocas.
/// Leaves: wide vectors only around instructions that it does not know.
void split_vectors(llvm::Function& function, unsigned lanes);

/// Puts the extension of a gather's indices right before it, where instruction selection sees that
/// 32 bits will do. Run it after LLVM's optimisation, which moves them out of loops.
void keep_indices_narrow(llvm::Function& function);

/// Holds each mask of `lanes` elements as 32-bit integers, for processors with no mask registers.
/// Run it last, since LLVM's optimisation would undo it.
void hold_masks_as_integers(llvm::Function& function, unsigned lanes);

/// When LLVM 22's instcombine compares or subtracts vectors of addresses, it may turn a scalar
/// address that they start from into a vector. A fence, which costs no instruction, stops it.
void hide_compared_addresses(llvm::Function& function);

} // namespace heddle::cpu

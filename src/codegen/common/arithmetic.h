// Arithmetic that NVIDIA's processors do for themselves, spelt out for others.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::codegen {

/// Makes integer division unable to trap, as on a GPU. The result of dividing by zero is
/// unspecified.
void guard_divisions(llvm::Function& function);

/// Turns every shuffle into a ShuffleIndex across the whole warp, from a lane below 32.
void compute_shuffle_sources(llvm::Module& module);

/// Makes zero of each subnormal float that a function built with -ftz computes.
void flush_subnormal_results(llvm::Module& module);

/// Puts LLVM's own conversions to and from half in place of the device library's, and its fused
/// multiply-add too if the device `has_arithmetic`. Run it before the library is linked.
void use_half_instructions(llvm::Module& module, bool has_arithmetic);

} // namespace heddle::codegen

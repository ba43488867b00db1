// What PTX lets a thread carry across calls: the carry flag, and the wish to exit. Libraries wrap
// each instruction in a function of its own, and count on inlining to bring them together.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace heddle::ptx {

// These emit placeholders.
llvm::Value* read_carry(llvm::IRBuilderBase& builder);
void write_carry(llvm::IRBuilderBase& builder, llvm::Value* carry);
void exit_thread(llvm::IRBuilderBase& builder);

/// Inlines until the flag is a local variable and an exit is a return from the kernel.
///
/// Needs:  direct calls.
/// Leaves: no placeholder, but for an exit under recursion.
void localise_thread_state(llvm::Module& module);

} // namespace heddle::ptx

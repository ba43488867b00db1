// Small edits to IR that more than one stage makes.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <vector>

namespace heddle::ir {

/// Replaces `old` by `replacement`, which may be null if `old` has no uses.
void replace(llvm::Instruction& old, llvm::Value* replacement);

/// Erases instructions that only each other use.
void erase_all(llvm::ArrayRef<llvm::Instruction*> instructions);

/// Promises that `load` gives the same value for as long as its block runs.
void mark_invariant(llvm::Instruction& load);

/// Calls a function of the device library or of a driver, and declares it if need be.
llvm::CallInst* call_by_name(llvm::IRBuilderBase& builder, const llvm::Twine& name,
                             llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments = {});

/// Moves the body, name and debug information of `function` to a new one with other parameters.
/// The caller must then redirect the old arguments and callers, and erase `function`.
llvm::Function* move_body(llvm::Function& function, llvm::ArrayRef<llvm::Type*> parameters);

/// An internal copy of `function` whose instructions keep their source locations as they are, so
/// that they can be moved back into the original's debug scope.
llvm::Function* clone_for_analysis(llvm::Function& function);

/// Runs LLVM's own passes, written as for `opt -passes=`.
void run_passes(llvm::Module& module, llvm::StringRef pipeline,
                llvm::TargetMachine* machine = nullptr);
void run_passes(llvm::Function& function, llvm::StringRef pipeline,
                llvm::TargetMachine* machine = nullptr);

/// Removes unreachable blocks, and lists the instructions, each after those that it uses, phis
/// aside.
std::vector<llvm::Instruction*> in_dominance_order(llvm::Function& function);

/// Gives every loop one entry.
void make_reducible(llvm::Function& function);

/// Adds to `module` what it needs of `library`, as internal symbols. False if that fails.
[[nodiscard]] bool link_needed(llvm::Module& module, std::unique_ptr<llvm::Module> library);

/// Removes every function and variable that `keep` does not lead to.
void prune(llvm::Module& module, llvm::function_ref<bool(const llvm::GlobalValue&)> keep);

} // namespace heddle::ir

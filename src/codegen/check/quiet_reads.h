#pragma once

#include "codegen/check/origins.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/IRBuilder.h>

namespace heddle::check {

/// Most reads need no probe. A read cannot race if nothing may write its memory meanwhile: in the
/// whole launch, or for shared memory, between the same two barriers. If all that memory also holds
/// sound values, there is nothing to learn from it.
class QuietReads {
public:
  /// Needs: a function to which no probe of an access has been added.
  QuietReads(llvm::Function& function, Origins& origins);

  /// Emits whether a plain `load` is quiet. Null if it never is.
  llvm::Value* test(llvm::IRBuilderBase& builder, llvm::Instruction& load);
  /// `is_sound` is what the barrier's probe gave.
  void note_barrier(llvm::IRBuilderBase& builder, llvm::Value* is_sound);

private:
  void find_targets();
  void find_exposed_reads();
  /// `base` as an integer at the kernel's start, if it is the same for the whole launch; else null.
  llvm::Value* launch_constant(llvm::Value* base);
  llvm::Value* test_allocation(llvm::Value* pointer);

  llvm::Function& function_;
  Origins& origins_;
  bool is_whole_kernel_;
  llvm::SmallPtrSet<llvm::Value*, 8> written_bases_;
  /// The allocations that the kernel writes, if they are all known at its start.
  std::optional<llvm::SmallVector<llvm::Value*>> targets_;
  /// Those that a write to shared memory may come between the same barriers as.
  llvm::DenseSet<const llvm::Instruction*> exposed_;
  llvm::Instruction* prologue_end_ = nullptr;
  llvm::AllocaInst* shared_is_sound_ = nullptr;
  llvm::DenseMap<llvm::Value*, llvm::Value*> tests_;
};

} // namespace heddle::check

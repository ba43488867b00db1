#pragma once

#include "support/source_location.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <vector>

namespace heddle::ir {

/// A shortest chain of calls from some kernel to each function, for messages.
class CallChains {
public:
  explicit CallChains(const llvm::Module& module);

  /// Null if only a pointer leads to `function`.
  const llvm::Function* kernel_above(const llvm::Function& function) const;

  /// The user's own lines on the way to `instruction`, innermost first. It is never empty.
  std::vector<SourceLocation> lines_above(const llvm::Instruction& instruction) const;

private:
  llvm::DenseMap<const llvm::Function*, const llvm::CallInst*> callers_; ///< Null for a kernel.
};

} // namespace heddle::ir

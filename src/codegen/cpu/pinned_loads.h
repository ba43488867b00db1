#pragma once

#include <llvm/IR/Function.h>

namespace heddle::cpu {

/// Keeps a function's masked loads where they are, for as long as it lives. LLVM 22's instcombine
/// moves one down to a select that is its only use, even past a store (LLVM's issue 215453).
class PinnedLoads {
public:
  explicit PinnedLoads(llvm::Function& function);
  PinnedLoads(const PinnedLoads&) = delete;
  PinnedLoads& operator=(const PinnedLoads&) = delete;
  ~PinnedLoads();

private:
  llvm::Function& function_;
};

} // namespace heddle::cpu

#pragma once

#include "support/error.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace heddle::amdgpu {

struct Target {
  static Expected<Target> create(const std::string& processor);

  /// Makes `module` and all of its functions this target's.
  void adopt(llvm::Module& module, bool flush_subnormals) const;

  std::unique_ptr<llvm::TargetMachine> machine;
  unsigned wavefront_lanes = 64;
};

} // namespace heddle::amdgpu

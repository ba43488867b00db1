#pragma once

#include "codegen/common/kernel.h"
#include "codegen/host/target.h"

namespace heddle::host {

/// A kernel on its way to host code.
class Kernel : public codegen::Kernel {
public:
  /// Needs:  a linked image.
  /// Leaves: the device library linked in; any checks added; the target set; `function()` reading
  ///         its parameters from the argument buffer.
  static Expected<Kernel> open(const CompileRequest& request, const ir::DeviceLibrary& library);

  const Target& target() const { return target_; }

  /// Generates code for a module whose `function()` has the signature of an entry point.
  Expected<CompiledKernel> emit(Backend backend);

private:
  Kernel(codegen::Kernel kernel, Target target)
      : codegen::Kernel(std::move(kernel)), target_(std::move(target)) {}

  Target target_;
  std::string symbol_;
  bool flush_subnormals_ = false;
  SiteTable sites_;
};

} // namespace heddle::host

#pragma once

#include "codegen/host/target.h"
#include "ir/device_library.h"
#include "protocol/messages.h"

#include <llvm/IR/Module.h>

namespace heddle::host {

/// One kernel on its way to host code, alone in a module with all that it calls.
class Kernel {
public:
  /// Needs:  a linked image.
  /// Leaves: the device library linked in; the target set; `function()` reading its parameters from
  ///         the argument buffer.
  static Expected<Kernel> open(const CompileRequest& request, const ir::DeviceLibrary& library);

  llvm::Module& module() const { return *module_; }
  /// The only function that is visible outside the module.
  llvm::Function& function() const;
  const Target& target() const { return target_; }

  /// Records a decision about `instruction`, or about the whole kernel, for `heddle explain`.
  void remark(const llvm::Instruction& instruction, std::string text);
  void remark(std::string text);
  /// Checks the module after a stage, and keeps its text if `heddle explain` wants it.
  void finish_stage(const char* stage);

  /// Generates code for a module whose `function()` has the signature of an entry point.
  Expected<CompiledKernel> emit(Backend backend);

private:
  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<llvm::Module> module_;
  Target target_;
  SourceLocation location_;
  bool flush_subnormals_ = false;
  bool explain_ = false;
  std::vector<Remark> remarks_;
  std::vector<Listing> listings_;
};

} // namespace heddle::host

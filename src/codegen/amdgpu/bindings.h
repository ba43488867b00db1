#pragma once

#include <llvm/IR/IRBuilder.h>

namespace heddle::amdgpu {

/// The variable that the runtime fills in, as amd_abi.h describes it. Optimisation removes it from
/// a kernel that reads none of it.
class BindingsVariable {
public:
  /// Needs: a module that still declares the variables that the runtime owns.
  explicit BindingsVariable(llvm::Module& module);

  llvm::Value* report_buffer(llvm::IRBuilderBase& builder) const;
  llvm::Value* tick_nanoseconds(llvm::IRBuilderBase& builder) const;
  /// A generic pointer to the addresses of the variables.
  llvm::Value* variable_table(llvm::IRBuilderBase& builder) const;

  /// After optimisation: gives it storage, if it has remained, under a name that HIP can find.
  static void define(llvm::Module& module);

private:
  llvm::Value* field(llvm::IRBuilderBase& builder, std::size_t offset) const;

  llvm::GlobalVariable* variable_;
};

} // namespace heddle::amdgpu

// Structured control flow, in which state lives in local variables until LLVM promotes them.
#pragma once

#include "frontend/array/numbers.h"

namespace heddle::fusion {

void emit_if(llvm::IRBuilderBase& builder, llvm::Value* condition, llvm::function_ref<void()> body);

/// Runs `body` for 0, `step` and so on, below `end`, which is above 0. A constant `end` unrolls it.
void emit_for(llvm::IRBuilderBase& builder, llvm::Value* end, unsigned step,
              llvm::function_ref<void(llvm::Value*)> body);

/// Runs `body` until it gives false.
void emit_repeat(llvm::IRBuilderBase& builder, llvm::function_ref<llvm::Value*()> body);

class Local {
public:
  Local(llvm::IRBuilderBase& builder, Number initial);

  Number get() const;
  void set(Number number) const;

private:
  llvm::IRBuilderBase& builder_;
  Dtype type_;
  llvm::AllocaInst* real_;
  llvm::AllocaInst* imaginary_;
};

} // namespace heddle::fusion

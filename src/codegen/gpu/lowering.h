// Lowerings for devices whose drivers offer neither printf nor variables that kernels can share.
#pragma once

#include "codegen/common/kernel.h"
#include "protocol/report_buffer.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::gpu {

/// Emits, in whichever function the builder is in, a generic pointer that the runtime supplied.
using EmitPointer = llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&)>;

/// Makes printf, failed assertions and traps write to a ReportBuffer.
///
/// Needs:  a kernel that is not yet complete, since the device library does the writing.
/// Leaves: no Print or FailAssertion. A Trap now means only "end this thread".
void lower_reports(codegen::Kernel& kernel, EmitPointer report_buffer);

/// Reports a fault that the back end itself looks for, at the line of the kernel's definition.
void emit_fault(const codegen::Kernel& kernel, llvm::IRBuilderBase& builder, FaultKind kind,
                llvm::Value* report_buffer);

/// How many entries a table needs for the runtime's variables that `module` uses.
unsigned variable_table_size(const llvm::Module& module);

/// Reaches the variables that the runtime owns through a table of their addresses, in the order of
/// Image::variables.
///
/// Leaves: none of those variables. Each use is a generic pointer from the table.
void lower_variables(llvm::Module& module, EmitPointer table);

/// Replaces `variable` by a constant in another address space.
void move_to_space(llvm::GlobalVariable& variable, unsigned space);

/// Refuses a kernel because `instruction` needs `feature`, such as "double precision".
[[nodiscard]] tl::unexpected<Error> not_supported(const codegen::Kernel& kernel,
                                                  const llvm::Instruction& instruction,
                                                  std::string_view feature);

} // namespace heddle::gpu

// Calls of what OpenCL provides.
#pragma once

#include "codegen/spirv/target.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::spirv {

/// Calls OpenCL C's function `name`, or the instruction that "__spirv_" and its name stand for.
/// Integers are unsigned, and a pointer is to the type of the result.
llvm::CallInst* call_builtin(llvm::IRBuilderBase& builder, llvm::StringRef name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments = {});

/// The name that `call_builtin` was given, or nothing if it did not make `instruction`.
llvm::StringRef builtin_name(const llvm::Instruction& instruction);

enum class Scope : std::uint8_t { Device = 1, Workgroup = 2, Subgroup = 3 };

/// Waits for all the work-items of `scope`, and orders their accesses to memory.
void emit_barrier(llvm::IRBuilderBase& builder, Scope scope);
void emit_fence(llvm::IRBuilderBase& builder);

/// The calling thread's place in its block when that is laid out in a line, and the block's size.
llvm::Value* linear_thread_index(llvm::IRBuilderBase& builder);
llvm::Value* thread_count(llvm::IRBuilderBase& builder);

/// Lowers the Ops that give a thread's position. If `flat_blocks`, work-groups have one dimension,
/// each sub-group is a warp, and the block's shape is read from `launch_header`.
void lower_positions(llvm::Function& kernel, bool flat_blocks, llvm::Value* launch_header);

/// Lowers barriers and warp operations to OpenCL's own.
///
/// Needs: that whole blocks reach each of them together; only plain barriers; only shuffles by
///        index; sub-groups of 32 if there is any warp operation.
void lower_to_collectives(llvm::Function& kernel);

} // namespace heddle::spirv

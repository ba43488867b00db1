// How host code finds out where it is: the structs of protocol/host_abi.h, as seen from IR.
#pragma once

#include "protocol/host_abi.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::host {

/// Loads the field at `offset` of a struct that does not change while a block runs.
llvm::LoadInst* load_field(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* record,
                           std::size_t offset);

/// Loads one axis of the Dim3 at `offset`.
llvm::LoadInst* load_axis(llvm::IRBuilderBase& builder, llvm::Value* record, std::size_t offset,
                          unsigned axis);

/// Calls the member of Services at `offset`.
llvm::CallInst* call_service(llvm::IRBuilderBase& builder, llvm::Value* block, std::size_t offset,
                             llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments);

/// The parameters of the function that `lower_context` makes of a kernel.
enum KernelParameter : std::uint8_t { ArgumentsParameter, BlockParameter, SharedParameter };

/// Lowers everything that depends on the launch: positions, variables, shared memory and services.
/// Each function that needs to gets a `const Thread*` as its last parameter.
///
/// With `keep_thread_implicit`, `kernel` instead gets those of KernelParameter, and keeps its
/// ThreadIndex, LaneIndex and Probe operations for the vectoriser.
///
/// Needs:  a kernel that reads the argument buffer.
/// Leaves: barriers, warp operations and arithmetic as the only other Ops, and constants as the
///         only global variables. Returns the bytes of shared memory before the dynamic part.
std::uint32_t lower_context(llvm::Function& kernel, bool keep_thread_implicit);

} // namespace heddle::host

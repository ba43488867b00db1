// A thread's structs, arrays and vectors do not fit a lane, so a gang holds them member by member.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace heddle::cpu {

bool fits_lane(llvm::Type* type);

/// The types that `type` is made of. Empty for one that fits a lane.
llvm::SmallVector<llvm::Type*> members_of(llvm::Type* type);

llvm::Value* get_member(llvm::IRBuilderBase& builder, llvm::Value* whole, unsigned member);

/// Builds a value of `type` from the result of `make` for each of its members.
llvm::Value* from_members(llvm::IRBuilderBase& builder, llvm::Type* type,
                          llvm::function_ref<llvm::Value*(unsigned)> make);

} // namespace heddle::cpu

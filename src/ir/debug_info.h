#pragma once

#include "ir/dialect.h"

#include <llvm/IR/DIBuilder.h>

#include <array>

namespace heddle::ir {

inline constexpr std::array<std::pair<llvm::StringLiteral, Op>, 4> builtin_variables{
    {{"threadIdx", Op::ThreadIndex},
     {"blockIdx", Op::BlockIndex},
     {"blockDim", Op::BlockSize},
     {"gridDim", Op::GridSize}}};

/// Whether its debug information has more than lines.
inline bool has_variable_names(const llvm::Module& module) {
  return llvm::any_of(module.debug_compile_units(), [](const llvm::DICompileUnit* unit) {
    return unit->getEmissionKind() == llvm::DICompileUnit::FullDebug;
  });
}

/// The type of the built-in variables, for a debugger.
inline llvm::DIType* describe_position(llvm::DIBuilder& builder) {
  llvm::DIType* word = builder.createBasicType("unsigned int", 32, llvm::dwarf::DW_ATE_unsigned);
  llvm::SmallVector<llvm::Metadata*> members;
  for (const char* axis : {"x", "y", "z"})
    members.push_back(builder.createMemberType(nullptr, axis, nullptr, 0, 32, 0,
                                               32 * members.size(), llvm::DINode::FlagZero, word));
  return builder.createStructType(nullptr, "", nullptr, 0, 96, 0, llvm::DINode::FlagZero, nullptr,
                                  builder.getOrCreateArray(members));
}

} // namespace heddle::ir

#pragma once

#include "codegen/cpu/gang_builder.h"

namespace heddle::cpu {

/// The lanes' addresses as base + indices * scale. That is the form that gathers take, and it is
/// half the size of a vector of pointers.
struct IndexedAddress {
  llvm::Value* base;
  llvm::Value* indices; ///< Signed, of 32 bits.
  unsigned scale;       ///< 1, 2, 4 or 8.

  /// Empty if the lanes may be in different objects, or too far apart.
  static std::optional<IndexedAddress> of(GangBuilder& gang, llvm::Value& address);

  /// The address for one index, or the addresses for a vector of them.
  llvm::Value* at(llvm::IRBuilderBase& builder, llvm::Value* index) const {
    return builder.CreateGEP(builder.getIntNTy(8 * scale), base, index);
  }
};

} // namespace heddle::cpu

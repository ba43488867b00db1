#pragma once

#include "codegen/cpu/gang_builder.h"

namespace heddle::cpu {

/// Where the lanes of each gang leave their masks and values while they wait.
class MeetingPlace {
public:
  explicit MeetingPlace(GangBuilder& gang);

  void post(llvm::CallInst& marker, llvm::Value* gang_index);
  /// Every lane's value, whether or not it is on; 0 for those that were not released.
  llvm::Value* collect(llvm::Value* gang_index);

  /// Of the lanes that are `waiting`, those whose partners have all come, have exited, or wait at a
  /// barrier. Lanes that are `polling` may yet come.
  llvm::Value* release(llvm::Value* gang_index, llvm::Value* waiting, llvm::Value* polling);

private:
  enum Row : std::uint8_t { Masks, Values, Released, RowCount };

  llvm::Value* address(llvm::Value* gang_index, Row row);

  GangBuilder& gang_;
  llvm::Type* words_;
  llvm::AllocaInst* memory_;
};

} // namespace heddle::cpu

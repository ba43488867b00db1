#pragma once

#include "codegen/cpu/gang_builder.h"

namespace heddle::cpu {

/// Where values wait between regions: once for the block if they are the same throughout it, and
/// otherwise once for each gang, as bases or as a vector.
class SlotStorage {
public:
  SlotStorage(GangBuilder& gang, llvm::ArrayRef<llvm::Type*> types);

  /// Reads the block's own slots, before the first gang of a region can overwrite them.
  void begin_region();

  void restore(llvm::CallInst& marker, llvm::Value* gang_index);
  void save(llvm::CallInst& marker, llvm::Value* gang_index);

private:
  struct Slot {
    Shape shape;
    llvm::Type* part_type;
    llvm::AllocaInst* memory;
    llvm::Value* at_region_start = nullptr;
  };

  llvm::Value* address(const Slot& slot, llvm::Value* gang_index, unsigned part);

  GangBuilder& gang_;
  std::vector<Slot> slots_;
};

} // namespace heddle::cpu

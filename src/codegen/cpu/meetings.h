// Warp operations whose lanes may not arrive in lock-step: those on both sides of a divergent
// branch, and those that lanes reach after polling apart.
#pragma once

#include "codegen/cpu/gang_builder.h"
#include "codegen/cpu/regions.h"

namespace heddle::cpu {

/// Lets the copies of each warp operation in a kernel's regions be traced back to it.
void number_warp_operations(llvm::Function& kernel);

/// Makes a resume point of each such operation, at which a lane waits for those of its mask:
///
///     r = shuffle(mask, x, lane)   =>   Post(mask, x);  Meet;  r = shuffle(mask, Collect(), lane)
///
/// The operations after it need none of their own while they have the same mask.
///
/// Needs:  numbered operations, and the regions and shapes of the kernel as it is.
/// Leaves: a kernel whose regions must be made again. Returns how many it made.
unsigned add_meetings(host::Kernel& kernel, const Regions& regions, const Shapes& shapes);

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

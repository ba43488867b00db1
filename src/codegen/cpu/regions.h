#pragma once

#include <llvm/IR/Function.h>

#include <vector>

namespace heddle::cpu {

/// The code that a thread runs from one resume point until it reaches another, or exits.
struct Region {
  enum class Start : std::uint8_t { Entry, Barrier, Yield, Meet };

  llvm::Function* function;
  Start start;
  llvm::SmallVector<unsigned, 2> successors = {}; ///< The regions that threads may go on to.
};

/// A kernel cut at its barriers, yields and meetings. Regions are in the order of Region::Start.
class Regions {
public:
  /// Each region is a function with the kernel's parameters. A value that lives across a resume
  /// point is recomputed if that is cheap, and otherwise passes through a slot:
  ///
  ///     x = load a[i]           region 0:  x = load a[i];  Save(0, x);  Suspend(1)
  ///     Barrier           =>
  ///     store x, b[i]           region 1:  x = Restore(0);  i = ...;  store x, b[i]
  ///
  /// Needs:  no allocas. `kernel` is spoilt.
  /// Leaves: in each region, at most one Suspend; only two-way branches; reducible loops in
  ///         simplified and LCSSA form.
  explicit Regions(llvm::Function& kernel);
  Regions(const Regions&) = delete;
  Regions& operator=(const Regions&) = delete;
  ~Regions();

  llvm::ArrayRef<Region> all() const { return regions_; }
  llvm::ArrayRef<llvm::Type*> slot_types() const { return slot_types_; }

private:
  std::vector<Region> regions_;
  std::vector<llvm::Type*> slot_types_;
};

/// The kind of region that starts at `instruction`, if any does.
std::optional<Region::Start> resume_point(const llvm::Instruction& instruction);

/// The Suspend marker of a region, if any of its threads go on to another.
llvm::CallInst* find_suspend(llvm::Function& region);

} // namespace heddle::cpu

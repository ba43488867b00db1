#pragma once

#include "codegen/cpu/flow.h"
#include "codegen/cpu/gang.h"
#include "codegen/cpu/regions.h"
#include "codegen/cpu/shape.h"

namespace heddle::cpu {

/// The shape of every value, slot and branch of a kernel's regions.
///
/// Values start out as uniform as they might be, and are lowered until nothing changes. Besides its
/// operands, a value depends on control: a phi varies where threads that took different paths meet,
/// or after a loop that they left at different times. Slots carry shapes from region to region.
class Shapes {
public:
  Shapes(const Regions& regions, const GangLayout& layout, bool compact);

  const GangLayout& layout() const { return layout_; }
  const FlowGraph& flow(unsigned region) const { return flows_[region]; }

  Shape of(const llvm::Value& value) const;
  Shape of_slot(unsigned slot) const { return slots_[slot].value_or(Shape{}); }
  bool is_confined(const llvm::Value& value) const;
  /// Whether `address` is in an object of less than 2 GiB.
  bool is_in_small_object(const llvm::Value& address) const;

  /// Within what all threads leave `node` by the same edge and, from a loop, at the same time.
  Level agreement(const FlowNode& node) const { return branches_.lookup(&node); }
  /// Within what all threads enter `block` by the same edge.
  Level arrival(const llvm::BasicBlock& block) const { return joins_.lookup(&block); }
  /// Within what either all or none of the threads that reach `node`'s parent go on to `node`.
  Level attendance(const FlowNode& node) const;
  /// Within what either all or none of the threads that start `region` go on to another.
  Level survival(unsigned region) const;

  /// Within what all threads that have not exited are always in the same region.
  Level step() const { return step_; }
  /// The same, for the threads that come to `region`.
  Level step_into(unsigned region) const { return steps_[region]; }

private:
  struct Writes {
    bool shared = false;
    bool global = false;
  };

  void visit_region(const Region& region, unsigned number);
  void visit(const llvm::Instruction& instruction, const Writes& writes, Level step);
  void diverge(const FlowNode& node, Level level);

  std::optional<Shape> infer(const llvm::Instruction& instruction, const Writes& writes) const;
  std::optional<Shape> infer_phi(const llvm::PHINode& phi) const;
  Shape infer_load(const llvm::LoadInst& load, const Writes& writes) const;
  Shape infer_call(const llvm::CallInst& call) const;
  Shape infer_pure(const llvm::Instruction& instruction) const;

  bool is_pending(const llvm::Value& value) const;
  void lower(std::optional<Shape>& known, Shape shape);
  void raise(Level& known, Level level);

  GangLayout layout_;
  bool compact_;
  std::vector<FlowGraph> flows_;
  std::vector<const llvm::CallInst*> suspends_;
  std::vector<llvm::SmallVector<unsigned>> contested_slots_; ///< For each region.
  llvm::DenseMap<const llvm::Value*, std::optional<Shape>> values_;
  std::vector<std::optional<Shape>> slots_;
  llvm::DenseMap<const FlowNode*, Level> branches_;
  llvm::DenseMap<const llvm::BasicBlock*, Level> joins_;
  Level step_ = Level::Block;
  std::vector<Level> steps_;
  bool changed_ = false;
};

} // namespace heddle::cpu

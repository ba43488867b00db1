#include "codegen/cpu/width.h"

#include "codegen/cpu/access.h"
#include "codegen/cpu/memory_space.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

/// Rough cycles for one gang's threads, as vectors and one at a time.
struct Cost {
  double vector = 0;
  double scalar = 0;

  void add(Cost other, double times = 1) {
    vector += other.vector * times;
    scalar += other.scalar * times;
  }
};

/// Walks the regions, counting each loop as a few trips, and finds the loop that costs most.
class CostModel {
public:
  CostModel(const Shapes& shapes, const host::Target& target)
      : shapes_(shapes), width_(shapes.layout().width()),
        registers_(std::max(1.0, width_ / target.float_lanes())) {}

  Cost of_body(const FlowNode& loop, double trips = 1) {
    constexpr double assumed_trips = 16;
    Cost own;
    Cost inner;
    for (const FlowNode* node : loop.body) {
      if (!node->is_loop()) {
        own.add(of_block(*node));
        continue;
      }
      Cost cost = of_body(*node, trips * assumed_trips);
      // Such a loop runs as long as its longest lane.
      cost.vector *= is_ragged(*node) ? 2 : 1;
      inner.add(cost, assumed_trips);
    }
    if (loop.loop && own.vector * trips > hottest_cost_) {
      hottest_ = &loop;
      hottest_cost_ = own.vector * trips;
    }
    own.add(inner);
    return own;
  }

  const FlowNode* hottest_loop() const { return hottest_; }
  double hottest_cost() const { return hottest_cost_; }

private:
  static constexpr double scalar_operation = 0.3;
  static constexpr double gathered_lane = 1.5;
  static constexpr double separate_lane = 3;

  /// Whether lanes leave by data of their own, rather than together at the end of an array.
  bool is_ragged(const FlowNode& loop) const {
    return shapes_.agreement(loop) == Level::Lane && any_of(loop.edges, [&](const FlowEdge& exit) {
             const auto* test = dyn_cast<Instruction>(exit.from->getTerminator()->getOperand(0));
             return test && any_of(test->operands(), [&](const Value* operand) {
                      return shapes_.of(*operand).is_varying();
                    });
           });
  }

  Cost of_block(const FlowNode& node) const {
    Cost cost;
    for (const Instruction& instruction : *node.block) {
      if (isa<PHINode>(instruction) || marker_of(instruction))
        continue;
      const bool is_slow =
          instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv;
      cost.add({as_vector(instruction), scalar_operation * width_}, is_slow ? 8 : 1);
    }
    // One at a time, a divergent branch is often mispredicted.
    if (shapes_.agreement(node) == Level::Lane)
      cost.add({registers_, width_});
    return cost;
  }

  double as_vector(const Instruction& instruction) const {
    if (isa<LoadInst, StoreInst>(instruction)) {
      const Access access = Access::of(instruction, shapes_);
      switch (access.kind) {
      case Access::Kind::Uniform:
      case Access::Kind::PerRow: return registers_ * (access.is_guess ? 4 : 0.5);
      case Access::Kind::Spaced:
        return registers_ * (std::abs(access.spacing) + (access.is_guess ? 4 : 0));
      case Access::Kind::Scattered:
        return width_ * (isa<LoadInst>(instruction) ? gathered_lane : separate_lane);
      case Access::Kind::Transposed: return width_ * gathered_lane;
      case Access::Kind::LaneByLane: return width_ * separate_lane;
      }
    }
    if (instruction.isAtomic() && accessed_address(instruction))
      return shapes_.of(*accessed_address(instruction)).is_uniform() ? 0 : width_;
    if (!shapes_.of(instruction).is_varying())
      return scalar_operation;
    const bool is_long =
        instruction.getType()->isPointerTy() || instruction.getType()->getScalarSizeInBits() > 32;
    return registers_ * (is_long ? 2 : 1);
  }

  const Shapes& shapes_;
  double width_;
  double registers_; ///< For one vector of floats.
  const FlowNode* hottest_ = nullptr;
  double hottest_cost_ = 0;
};

/// The size of a loop, and how many 32-bit values each lane keeps in registers throughout it.
struct LoopLoad {
  unsigned instructions = 0;
  unsigned carried = 0;
  unsigned invariant = 0;
};

LoopLoad measure(const FlowNode& loop, const Shapes& shapes) {
  const auto words = [&](const Value& value) -> unsigned {
    const bool is_long =
        value.getType()->isPointerTy() || value.getType()->getScalarSizeInBits() > 32;
    return shapes.of(value).is_varying() ? (is_long ? 2 : 1) : 0;
  };
  SmallPtrSet<const BasicBlock*, 16> blocks;
  for (const FlowNode* node : loop.body)
    blocks.insert(node->block);
  LoopLoad load;
  for (const PHINode& phi : loop.block->phis())
    load.carried += words(phi);
  SmallPtrSet<const Value*, 16> seen;
  for (const BasicBlock* block : blocks) {
    load.instructions += block->size();
    for (const Instruction& instruction : make_range(block->getFirstNonPHIIt(), block->end()))
      for (const Value* operand : instruction.operands())
        if (const auto* source = dyn_cast<Instruction>(operand);
            source && !blocks.contains(source->getParent()) && seen.insert(source).second)
          load.invariant += words(*source);
  }
  return load;
}

} // namespace

unsigned usual_width(const host::Target& target) { return 2 * target.float_lanes(); }

Widths choose_widths(const host::Target& target, const Regions& regions, const Shapes& shapes) {
  const unsigned usual = usual_width(target);
  CostModel model(shapes, target);
  Cost total;
  for (const unsigned region : seq<unsigned>(regions.all().size()))
    total.add(model.of_body(shapes.flow(region).outermost()));
  if (total.scalar < total.vector)
    return {1, usual};
  constexpr double margin_of_error = 2;
  const bool is_close = total.scalar < margin_of_error * total.vector;

  // A short loop waits on its own results, so it gains from twice the lanes while registers last.
  constexpr unsigned longest_short_loop = 64;
  const unsigned registers = target.vector_unit() == host::VectorUnit::Avx512 ? 32 : 16;
  if (const FlowNode* loop = model.hottest_loop();
      loop && model.hottest_cost() > total.vector / 4) {
    const LoopLoad load = measure(*loop, shapes);
    if (load.carried > 0 && load.instructions <= longest_short_loop &&
        4 * (load.carried + load.invariant + 1) <= registers)
      return {2 * usual, is_close ? 1 : usual};
    // Otherwise its values may not fit the registers.
    return {usual, is_close ? 1 : usual / 2};
  }
  return {usual, is_close ? 1U : 0U};
}

} // namespace heddle::cpu

#include "codegen/cpu/linearise.h"

#include "codegen/cpu/advice.h"
#include "codegen/cpu/widen.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

class Lineariser {
public:
  Lineariser(GangBuilder& gang, unsigned region, function_ref<void(CallInst&)> emit_marker)
      : gang_(gang), shapes_(gang.shapes()), flow_(shapes_.flow(region)),
        emit_marker_(emit_marker) {}

  void run() { emit_versions(flow_.entry(), gang_.mask(), most_nested_copies); }

private:
  /// Each level of unmasked copies may double the code beneath it.
  static constexpr unsigned most_nested_copies = 3;

  struct Extent {
    unsigned instructions = 0;
    bool gains_from_full_mask = false;
    bool repeats = false;
  };

  /// The size of a node with all that it dominates.
  Extent extent_of(const FlowNode& node) {
    if (const auto known = extents_.find(&node); known != extents_.end())
      return known->second;
    Extent extent;
    if (node.is_loop()) {
      extent = extent_of(*node.body.front());
      extent.repeats = true;
      // Each trip of a divergent loop has a mask of its own.
      extent.gains_from_full_mask &= !is_divergent(node);
    } else {
      extent.instructions = node.block->size();
      extent.gains_from_full_mask = any_of(*node.block, [&](const Instruction& instruction) {
        const Value* address = getLoadStorePointerOperand(&instruction);
        return address && !shapes_.of(*address).is_uniform();
      });
    }
    for (const FlowNode* child : node.children) {
      const Extent below = extent_of(*child);
      extent.instructions += below.instructions;
      extent.gains_from_full_mask |= below.gains_from_full_mask && keeps_parent_mask(*child);
      extent.repeats |= below.repeats;
    }
    return extents_[&node] = extent;
  }

  bool deserves_unmasked_copy(const FlowNode& node) {
    // With mask registers a masked access is nearly free, so only long stretches gain.
    const bool has_mask_registers =
        gang_.kernel().target().vector_unit() == host::VectorUnit::Avx512;
    const unsigned shortest = has_mask_registers ? 24 : 0;
    constexpr unsigned longest = 4000;
    const Extent extent = extent_of(node);
    return extent.gains_from_full_mask && (extent.repeats || extent.instructions >= shortest) &&
           extent.instructions <= longest;
  }

  /// Emits a node for lanes that have just come together under `mask`.
  void emit_versions(const FlowNode& node, Value* mask, unsigned copies) {
    if (copies == 0 || GangBuilder::is_full(mask) || !deserves_unmasked_copy(node)) {
      emit_node(node, mask, copies);
      return;
    }
    const auto version = [&](Value* lanes, unsigned nested_copies) -> Value* {
      emit_node(node, lanes, nested_copies);
      return nullptr;
    };
    gang_.choose(
        gang_.all(mask),
        [&] { return version(Constant::getAllOnesValue(gang_.mask_type()), copies - 1); },
        [&] { return version(mask, 0); }, true);
  }

  void emit_node(const FlowNode& node, Value* mask, unsigned copies) {
    for (const FlowNode* child : node.children)
      expect_lanes(*child);
    if (node.is_loop())
      emit_loop(node, mask, copies);
    else
      emit_block(node, mask);
    for (const FlowNode* child : node.children)
      emit_child(*child, mask, copies);
  }

  /// Starts collecting the lanes that come to `node`.
  void expect_lanes(const FlowNode& node) {
    Arrivals& arrivals = arrivals_[&node];
    arrivals.lanes = arrivals.lanes ? arrivals.lanes : gang_.add_variable(gang_.mask_type());
    arrivals.start = gang_.add_block(node.block->getName());
    arrivals.are_waiting = false;
    gang_.CreateStore(Constant::getNullValue(gang_.mask_type()), arrivals.lanes);
  }

  Value* lanes_at(const FlowNode& node) {
    return gang_.CreateLoad(gang_.mask_type(), arrivals_[&node].lanes);
  }

  void emit_child(const FlowNode& child, Value* parent_mask, unsigned copies) {
    const Arrivals arrivals = arrivals_[&child];
    BasicBlock* after = gang_.add_block("next");
    if (!arrivals.are_waiting)
      gang_.CreateBr(after);
    else if (FlowGraph::deciders_of(child).empty())
      gang_.CreateBr(arrivals.start);
    else
      gang_.CreateCondBr(gang_.any(lanes_at(child)), arrivals.start, after);

    gang_.SetInsertPoint(arrivals.start);
    if (keeps_parent_mask(child))
      emit_node(child, parent_mask, copies);
    else
      emit_versions(child, lanes_at(child), copies);
    gang_.CreateBr(after);
    gang_.SetInsertPoint(after);
  }

  void emit_loop(const FlowNode& loop, Value* mask, unsigned copies) {
    // The header's arrivals are the lanes that go round again.
    const FlowNode& header = *loop.body.front();
    expect_lanes(header);
    const Arrivals again = arrivals_[&header];
    gang_.CreateStore(mask, again.lanes);
    gang_.CreateBr(again.start);
    gang_.SetInsertPoint(again.start);
    Value* remaining = lanes_at(header);
    gang_.CreateStore(Constant::getNullValue(gang_.mask_type()), again.lanes);
    if (is_divergent(loop)) {
      gang_.kernel().remark(*loop.edges.front().from->getTerminator(),
                            "lanes leave this loop at different times; it runs until the last",
                            advice::ragged_loop);
      emit_versions(header, remaining, copies);
    } else {
      emit_node(header, mask, copies);
    }
    BasicBlock* after = gang_.add_block("loop.done");
    if (arrivals_[&header].are_waiting)
      gang_.CreateCondBr(gang_.any(lanes_at(header)), again.start, after);
    else
      gang_.CreateBr(after);
    gang_.SetInsertPoint(after);
  }

  void emit_block(const FlowNode& node, Value* mask) {
    gang_.set_mask(mask);
    for (Instruction& instruction : *node.block) {
      if (instruction.getDebugLoc())
        gang_.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (auto* phi = dyn_cast<PHINode>(&instruction))
        read_phi(*phi);
      else if (auto* branch = dyn_cast<BranchInst>(&instruction))
        emit_branch(node, *branch);
      else if (marker_of(instruction))
        emit_marker_(cast<CallInst>(instruction));
      else if (isa<UnreachableInst>(instruction))
        end_block(gang_.CreateUnreachable());
      else if (!isa<ReturnInst>(instruction))
        widen(gang_, instruction);
    }
  }

  void emit_branch(const FlowNode& node, BranchInst& branch) {
    const auto take = [&](unsigned successor, Value* lanes) -> Value* {
      emit_edge(node, *branch.getSuccessor(successor), lanes);
      return nullptr;
    };
    if (branch.isUnconditional()) {
      take(0, gang_.mask());
    } else if (!is_divergent(node)) {
      gang_.choose(
          gang_.base(*branch.getCondition()), [&] { return take(0, gang_.mask()); },
          [&] { return take(1, gang_.mask()); });
    } else {
      // Freezing lets the two masks be plain ands, and keeps them exact complements.
      Value* condition = gang_.CreateFreeze(gang_.vector(*branch.getCondition()));
      take(0, gang_.CreateAnd(condition, gang_.mask()));
      take(1, gang_.CreateAnd(gang_.CreateNot(condition), gang_.mask()));
    }
  }

  void emit_edge(const FlowNode& from, BasicBlock& to, Value* lanes) {
    for (PHINode& phi : to.phis())
      write_phi(phi, *phi.getIncomingValueForBlock(from.block), lanes);
    const FlowNode& target = flow_.target_of(*from.block, to);
    Arrivals& arrivals = arrivals_[&target];
    gang_.CreateStore(gang_.CreateOr(lanes_at(target), lanes), arrivals.lanes);
    if (carries_all_lanes(from, target))
      end_block(gang_.CreateBr(arrivals.start));
    else
      arrivals.are_waiting = true;
  }

  /// Whether an edge out of `from` takes every lane that could come to `target`, so that no node in
  /// between has work left.
  bool carries_all_lanes(const FlowNode& from, const FlowNode& target) {
    if (is_divergent(from))
      return false;
    const FlowNode* top = target.parent ? target.parent : &target;
    for (const FlowNode* node = &from; node != top;) {
      if (node->parent ? !keeps_parent_mask(*node) : is_divergent(*node->loop))
        return false;
      node = node->parent ? node->parent : node->loop;
    }
    return true;
  }

  /// What follows a terminator is unreachable, unless a later jump finds it.
  void end_block(Instruction* /*terminator*/) { gang_.SetInsertPoint(gang_.add_block("dead")); }

  ArrayRef<AllocaInst*> variables_of(const PHINode& phi) {
    SmallVector<AllocaInst*, 2>& variables = phi_variables_[&phi];
    const Shape shape = shapes_.of(phi);
    while (variables.size() < gang_.part_count(shape))
      variables.push_back(gang_.add_variable(gang_.part_type(phi.getType(), shape)));
    return variables;
  }

  void read_phi(const PHINode& phi) {
    Parts parts;
    for (AllocaInst* variable : variables_of(phi)) {
      parts.push_back(gang_.CreateLoad(variable->getAllocatedType(), variable, phi.getName()));
      // Otherwise the next round of an enclosing loop would blend with this value, and keep it
      // alive.
      gang_.CreateStore(PoisonValue::get(variable->getAllocatedType()), variable);
    }
    gang_.define(phi, parts);
  }

  void write_phi(const PHINode& phi, Value& value, Value* lanes) {
    if (isa<UndefValue>(value))
      return;
    const bool lanes_mix = shapes_.arrival(*phi.getParent()) == Level::Lane;
    for (auto [variable, part] : zip(variables_of(phi), gang_.parts(value, shapes_.of(phi)))) {
      Value* merged =
          lanes_mix ? gang_.blend(lanes, part, gang_.CreateLoad(part->getType(), variable)) : part;
      gang_.CreateStore(merged, variable);
    }
  }

  bool is_divergent(const FlowNode& node) const { return shapes_.agreement(node) == Level::Lane; }
  bool keeps_parent_mask(const FlowNode& node) const {
    return shapes_.attendance(node) != Level::Lane;
  }

  struct Arrivals {
    AllocaInst* lanes = nullptr;
    BasicBlock* start = nullptr; ///< In the copy that is being emitted.
    bool are_waiting = false;    ///< Whether any edge has left lanes to be collected later.
  };

  GangBuilder& gang_;
  const Shapes& shapes_;
  const FlowGraph& flow_;
  function_ref<void(CallInst&)> emit_marker_;
  DenseMap<const FlowNode*, Arrivals> arrivals_;
  DenseMap<const FlowNode*, Extent> extents_;
  DenseMap<const PHINode*, SmallVector<AllocaInst*, 2>> phi_variables_;
};

} // namespace

void linearise(GangBuilder& gang, unsigned region, function_ref<void(CallInst&)> emit_marker) {
  Lineariser(gang, region, emit_marker).run();
}

} // namespace heddle::cpu

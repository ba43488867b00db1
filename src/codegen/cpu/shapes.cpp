#include "codegen/cpu/shapes.h"

#include "codegen/cpu/memory_space.h"
#include "codegen/cpu/shape_rules.h"
#include "ir/dialect.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>

namespace heddle::cpu {

using namespace llvm;
using ir::Op;

namespace {

/// The slots in which threads that leave a region by different ways may have different values.
SmallVector<unsigned> find_contested_slots(const Function& region) {
  SmallDenseMap<unsigned, const Value*> contents;
  SmallSetVector<unsigned, 8> contested;
  for (const Instruction& instruction : instructions(region)) {
    const std::optional<Marker> marker = marker_of(instruction);
    if (marker != Marker::Restore && marker != Marker::Save)
      continue;
    const unsigned slot = slot_of(cast<CallInst>(instruction));
    const Value* value = marker == Marker::Save ? instruction.getOperand(1) : &instruction;
    if (contents.try_emplace(slot, value).first->second != value)
      contested.insert(slot);
  }
  return SmallVector<unsigned>(contested.getArrayRef());
}

} // namespace

Shapes::Shapes(const Regions& regions, const GangLayout& layout, bool compact)
    : layout_(layout), compact_(compact), slots_(regions.slot_types().size()) {
  for (const Region& region : regions.all()) {
    flows_.emplace_back(*region.function);
    suspends_.push_back(find_suspend(*region.function));
    contested_slots_.push_back(find_contested_slots(*region.function));
    steps_.push_back(region.start == Region::Start::Meet    ? Level::Lane
                     : region.start == Region::Start::Yield ? Level::Gang
                                                            : Level::Block);
    step_ = std::max(step_, steps_.back());
  }
  const auto settle = [&] {
    do {
      changed_ = false;
      for (const auto [number, region] : enumerate(regions.all()))
        visit_region(region, number);
    } while (changed_);
  };
  settle();

  // What is still unknown comes only from undefined values, and may be taken as uniform.
  for (const Region& region : regions.all())
    for (const Instruction& instruction : instructions(*region.function))
      if (is_pending(instruction))
        values_[&instruction] = Shape{};
  settle();
}

Shape Shapes::of(const Value& value) const {
  if (const auto* constant = dyn_cast<ConstantInt>(&value))
    return {Level::Block, 0, std::min(constant->getValue().countr_zero(), 64u)};
  return values_.lookup(&value).value_or(Shape{});
}

bool Shapes::is_confined(const Value& value) const {
  return ShapeRules(layout_.columns, compact_, nullptr).is_confined(of(value));
}

bool Shapes::is_in_small_object(const Value& address) const {
  return compact_ || space_of(address) == MemorySpace::Shared;
}

Level Shapes::attendance(const FlowNode& node) const {
  Level level = Level::Block;
  for (const FlowNode* decider : FlowGraph::deciders_of(node))
    level = std::max(level, agreement(*decider));
  return level;
}

Level Shapes::survival(unsigned region) const {
  Level level = Level::Block;
  if (const CallInst* suspend = suspends_[region])
    for (const FlowNode* node = &flow(region).node_of(*suspend->getParent()); node->parent;
         node = node->parent)
      level = std::max(level, attendance(*node));
  return level;
}

void Shapes::visit_region(const Region& region, unsigned number) {
  Writes writes;
  for (const Instruction& instruction : instructions(*region.function)) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    if (call ? call->getMemoryEffects()
                   .getWithoutLoc(IRMemLocation::InaccessibleMem)
                   .onlyReadsMemory()
             : !instruction.mayWriteToMemory())
      continue;
    const Value* address = accessed_address(instruction);
    const MemorySpace space = address ? space_of(*address) : MemorySpace::Unknown;
    writes.shared |= space == MemorySpace::Shared || space == MemorySpace::Unknown;
    writes.global |= space == MemorySpace::Global || space == MemorySpace::Unknown;
  }

  for (const BasicBlock* block : ReversePostOrderTraversal<Function*>(region.function)) {
    for (const Instruction& instruction : *block)
      visit(instruction, writes, steps_[number]);
    if (const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
        branch && branch->isConditional())
      diverge(flow(number).node_of(*block), of(*branch->getCondition()).agreement());
  }

  if (const CallInst* suspend = suspends_[number]) {
    const Level onward = std::max(steps_[number], of(*suspend->getArgOperand(0)).agreement());
    raise(step_, onward);
    for (const unsigned successor : region.successors)
      raise(steps_[successor], onward);
    for (const unsigned slot : contested_slots_[number])
      if (slots_[slot])
        lower(slots_[slot], slots_[slot]->at_least(onward));
  }
}

void Shapes::visit(const Instruction& instruction, const Writes& writes, Level step) {
  if (marker_of(instruction) == Marker::Save) {
    // Threads that are out of step may fill one slot at different times.
    if (const Value& value = *instruction.getOperand(1); !is_pending(value))
      lower(slots_[slot_of(cast<CallInst>(instruction))],
            of(value).at_least(std::max(step, std::min(step_, Level::Gang))));
  } else if (!instruction.getType()->isVoidTy()) {
    if (const std::optional<Shape> shape = infer(instruction, writes))
      lower(values_[&instruction], *shape);
  }
}

void Shapes::diverge(const FlowNode& node, Level level) {
  if (level <= agreement(node))
    return;
  raise(branches_[&node], level);
  if (node.is_loop())
    for (const FlowEdge& exit : node.edges)
      raise(joins_[exit.to], level);
  const Spread spread = FlowGraph::spread_from(node);
  for (const FlowNode* join : spread.joins)
    raise(joins_[join->block], level);
  if (spread.splits_loop)
    diverge(*node.loop, level);
}

std::optional<Shape> Shapes::infer(const Instruction& instruction, const Writes& writes) const {
  if (const auto* phi = dyn_cast<PHINode>(&instruction))
    return infer_phi(*phi);
  if (marker_of(instruction) == Marker::Restore)
    return slots_[slot_of(cast<CallInst>(instruction))];
  if (any_of(instruction.operands(), [&](const Value* operand) { return is_pending(*operand); }))
    return std::nullopt;
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return infer_load(*load, writes);
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    return infer_call(*call);
  return instruction.mayReadOrWriteMemory() ? Shape::varying() : infer_pure(instruction);
}

std::optional<Shape> Shapes::infer_phi(const PHINode& phi) const {
  std::optional<Shape> shape;
  for (const Value* incoming : phi.incoming_values())
    if (!is_pending(*incoming) && !isa<UndefValue>(incoming))
      shape = of(*incoming).meet(shape.value_or(of(*incoming)));
  return shape ? std::optional(shape->at_least(arrival(*phi.getParent()))) : std::nullopt;
}

Shape Shapes::infer_load(const LoadInst& load, const Writes& writes) const {
  const Shape address = of(*load.getPointerOperand());
  if (!address.is_flat())
    return Shape::varying();
  // Gangs run one after another, so each may see what the one before it wrote.
  const MemorySpace space = space_of(*load.getPointerOperand());
  const bool may_change = !load.isSimple() || space == MemorySpace::Private ||
                          (writes.shared && space != MemorySpace::Global) ||
                          (writes.global && space != MemorySpace::Shared);
  return Shape{address.level}.at_least(may_change && !is_invariant_load(load) ? Level::Gang
                                                                              : Level::Block);
}

Shape Shapes::infer_call(const CallInst& call) const {
  if (const std::optional<Marker> marker = marker_of(call)) {
    switch (*marker) {
    case Marker::Gang:
    case Marker::Leader: return {Level::Gang};
    case Marker::Row: return {Level::Row};
    case Marker::Column: return {Level::Block, 1, 32};
    case Marker::Collect: return Shape::varying();
    default: return {Level::Block};
    }
  }
  const std::optional<Op> op = ir::op_of(call);
  const auto same_if_uniform = [&](unsigned operand) {
    return of(*call.getArgOperand(operand)).is_uniform() ? Shape{Level::Gang} : Shape::varying();
  };
  if (op == Op::ShuffleIndex)
    return same_if_uniform(of(*call.getArgOperand(1)).is_uniform() ? 1 : 2);
  if (op == Op::Ballot)
    return same_if_uniform(0);
  if (op == Op::ActiveMask)
    return {Level::Gang};
  if (!call.doesNotAccessMemory())
    return Shape::varying();
  // A row that is off still has its bases computed, which a real function might not survive.
  const Shape shape = infer_pure(call);
  const bool is_harmless = isa<IntrinsicInst>(call) || op.has_value();
  return is_harmless || shape.is_uniform() ? shape : Shape::varying();
}

Shape Shapes::infer_pure(const Instruction& instruction) const {
  return ShapeRules(layout_.columns, compact_, [this](const Value& value) { return of(value); })
      .apply(instruction);
}

bool Shapes::is_pending(const Value& value) const {
  return isa<Instruction>(value) && !values_.lookup(&value);
}

void Shapes::lower(std::optional<Shape>& known, Shape shape) {
  if (layout_.width() == 1 && shape.is_varying())
    shape = {Level::Gang};
  shape = shape.meet(known.value_or(shape));
  changed_ |= known != shape;
  known = shape;
}

void Shapes::raise(Level& known, Level level) {
  changed_ |= level > known;
  known = std::max(known, level);
}

} // namespace heddle::cpu

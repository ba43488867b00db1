#include "codegen/cpu/meetings.h"

#include "codegen/cpu/advice.h"
#include "ir/dialect.h"
#include "ir/queries.h"

#include <map>

namespace heddle::cpu {

using namespace llvm;

namespace {

constexpr StringLiteral number_kind = "heddle.warp";

/// One among the lanes that are running together has nobody to wait for.
bool waits_for_lanes(const Instruction& instruction) {
  if (!ir::is_warp_operation(instruction) || ir::op_of(instruction) == ir::Op::ActiveMask)
    return false;
  const auto* mask = dyn_cast<Instruction>(instruction.getOperand(0));
  return !mask || ir::op_of(*mask) != ir::Op::ActiveMask ||
         mask->getParent() != instruction.getParent();
}

using Numbers = SmallPtrSet<const MDNode*, 16>;

void find_waiting(const FlowNode& node, Numbers& found) {
  for (const FlowNode* inner : node.body)
    find_waiting(*inner, found);
  if (!node.is_loop())
    for (const Instruction& instruction : *node.block)
      if (const MDNode* number = instruction.getMetadata(number_kind))
        found.insert(number);
}

/// The operations under each divergent branch that has some on more than one side.
void find_opposed(const FlowNode& loop, const Shapes& shapes, Numbers& found) {
  for (const FlowNode* node : loop.body) {
    find_opposed(*node, shapes, found);
    if (shapes.agreement(*node) != Level::Lane)
      continue;
    std::map<unsigned, Numbers> by_side;
    for (const auto& [arm, side] : FlowGraph::spread_from(*node).arms)
      find_waiting(*arm, by_side[side]);
    std::erase_if(by_side, [](const auto& side) { return side.second.empty(); });
    if (by_side.size() > 1)
      for (const auto& [side, numbers] : by_side)
        found.insert_range(numbers);
  }
}

/// Whether some lanes of a warp may be left polling while others go on.
bool lanes_poll_apart(const Regions& regions, const Shapes& shapes) {
  const auto polls = [&](unsigned next) {
    return regions.all()[next].start == Region::Start::Yield;
  };
  return any_of(enumerate(regions.all()), [&](const auto& region) {
    return any_of(region.value().successors, polls) &&
           (shapes.step() == Level::Lane || shapes.survival(region.index()) == Level::Lane);
  });
}

/// Follows lanes from where they may have parted, until a barrier or an operation of the whole warp
/// brings them together.
class Stragglers {
public:
  explicit Stragglers(SetVector<Instruction*>& meetings)
      : meetings_(meetings), opposed_(meetings) {}

  void follow_from(Instruction& parting) {
    pending_.insert({parting.getNextNode(), nullptr});
    for (; next_ < pending_.size(); ++next_)
      follow(pending_[next_].first, pending_[next_].second);
  }

private:
  /// The lanes of `gathered` are known to be together.
  void follow(Instruction* start, const Value* gathered) {
    for (Instruction& instruction : make_range(start->getIterator(), start->getParent()->end())) {
      if (ir::is_barrier(instruction) || opposed_.contains(&instruction) ||
          marker_of(instruction) == Marker::Yield)
        return;
      if (&instruction == gathered)
        gathered = nullptr;
      if (!instruction.hasMetadata(number_kind) || instruction.getOperand(0) == gathered)
        continue;
      meetings_.insert(&instruction);
      gathered = instruction.getOperand(0);
      if (PatternMatch::match(gathered, PatternMatch::m_AllOnes()))
        return;
    }
    for (BasicBlock* successor : successors(start->getParent()))
      pending_.insert({&successor->front(), gathered});
  }

  SetVector<Instruction*>& meetings_;
  const SetVector<Instruction*> opposed_;
  SetVector<std::pair<Instruction*, const Value*>> pending_;
  std::size_t next_ = 0;
};

void make_meeting(Instruction& operation) {
  IRBuilder<> builder(&operation);
  const bool has_value = ir::op_of(operation) != ir::Op::SyncWarp;
  emit_marker(builder, Marker::Post, builder.getVoidTy(),
              {operation.getOperand(0), has_value ? operation.getOperand(1) : builder.getInt32(0)});
  emit_marker(builder, Marker::Meet, builder.getVoidTy());
  if (has_value)
    operation.setOperand(1, emit_marker(builder, Marker::Collect, builder.getInt32Ty()));
}

} // namespace

void number_warp_operations(Function& kernel) {
  for (Instruction& instruction : instructions(kernel))
    if (waits_for_lanes(instruction))
      instruction.setMetadata(number_kind, MDNode::getDistinct(kernel.getContext(), {}));
}

unsigned add_meetings(host::Kernel& kernel, const Regions& regions, const Shapes& shapes) {
  Numbers opposed;
  for (const unsigned region : seq<unsigned>(regions.all().size()))
    find_opposed(shapes.flow(region).outermost(), shapes, opposed);
  if (opposed.empty() && !lanes_poll_apart(regions, shapes))
    return 0;

  SetVector<Instruction*> meetings;
  SmallVector<Instruction*> partings;
  for (Instruction& instruction : instructions(kernel.function())) {
    if (opposed.contains(instruction.getMetadata(number_kind)))
      meetings.insert(&instruction);
    if (meetings.contains(&instruction) || marker_of(instruction) == Marker::Yield)
      partings.push_back(&instruction);
  }
  Stragglers stragglers(meetings);
  for (Instruction* parting : partings)
    stragglers.follow_from(*parting);

  for (Instruction* operation : meetings) {
    kernel.remark(*operation, "lanes may come to this warp operation apart, so they wait here",
                  advice::divided_warp);
    make_meeting(*operation);
  }
  return meetings.size();
}

} // namespace heddle::cpu

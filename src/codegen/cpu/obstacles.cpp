#include "codegen/cpu/obstacles.h"

#include "ir/dialect.h"
#include "ir/queries.h"

#include <fmt/format.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

std::string obstacle_at(const Instruction& instruction, std::string_view what) {
  return fmt::format("{} at {}", what, ir::location_of(instruction).str());
}

bool waits_for_lanes(const Instruction& instruction) {
  return ir::is_warp_operation(instruction) && ir::op_of(instruction) != ir::Op::ActiveMask;
}

const Instruction* find_waiting(const FlowNode& node) {
  for (const FlowNode* inner : node.body)
    if (const Instruction* found = find_waiting(*inner))
      return found;
  if (node.is_loop())
    return nullptr;
  const auto found = find_if(*node.block, waits_for_lanes);
  return found == node.block->end() ? nullptr : &*found;
}

/// A warp operation on one side of a divergent branch that has another on its other side.
const Instruction* find_meeting_across_branches(const FlowNode& loop, const Shapes& shapes) {
  for (const FlowNode* node : loop.body) {
    if (const Instruction* found = find_meeting_across_branches(*node, shapes))
      return found;
    if (shapes.agreement(*node) != Level::Lane)
      continue;
    std::optional<unsigned> waiting_side;
    for (const auto& [arm, side] : FlowGraph::spread_from(*node).arms) {
      const Instruction* waiting = find_waiting(*arm);
      if (waiting && waiting_side.value_or(side) != side)
        return waiting;
      waiting_side = waiting ? side : waiting_side;
    }
  }
  return nullptr;
}

} // namespace

std::optional<std::string> find_obstacle(Function& kernel) {
  for (const Instruction* instruction : ir::collect(*kernel.getParent())) {
    if (instruction->getFunction() == &kernel) {
      const auto* variable = dyn_cast<AllocaInst>(instruction);
      if (variable && !variable->isStaticAlloca())
        return obstacle_at(*instruction, "there is a local array of variable size");
    } else if (ir::is_barrier(*instruction) || ir::is_warp_operation(*instruction)) {
      return obstacle_at(*instruction, "there is a barrier or warp operation under recursion");
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_obstacle(const Regions& regions, const Shapes& shapes) {
  for (const auto [number, region] : enumerate(regions.all())) {
    const FlowNode& whole = shapes.flow(number).outermost();
    const Instruction* waiting = find_waiting(whole);
    if (!waiting)
      continue;
    if (region.start == Region::Start::Yield && shapes.step() == Level::Lane)
      return obstacle_at(*waiting, "lanes that poll separately meet in a warp operation");
    if (const Instruction* found = find_meeting_across_branches(whole, shapes))
      return obstacle_at(*found, "both sides of a divergent branch have warp operations, one");
  }
  return std::nullopt;
}

} // namespace heddle::cpu

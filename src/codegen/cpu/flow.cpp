#include "codegen/cpu/flow.h"

#include "ir/rewrite.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <map>

namespace heddle::cpu {

using namespace llvm;

namespace {

bool holds(const FlowNode& loop, const FlowNode& node) {
  for (const FlowNode* outer = node.loop; outer; outer = outer->loop)
    if (outer == &loop)
      return true;
  return false;
}

bool is_header(const FlowNode& node) { return node.position == 0 && node.loop->loop; }

FlowNode* common_dominator(FlowNode* left, FlowNode* right) {
  while (left != right) {
    FlowNode*& later = left->position > right->position ? left : right;
    later = later->parent;
  }
  return left;
}

/// Records an edge at its block, and at each loop that it leaves.
void add_edge(FlowNode& from, FlowNode& to) {
  const bool repeats = is_header(to) && holds(*to.loop, from);
  FlowNode* target = is_header(to) && !repeats ? to.loop : &to;
  FlowNode* source = &from;
  for (; source->loop != target->loop; source = source->loop)
    source->edges.push_back({from.block, to.block, nullptr});
  source->edges.push_back({from.block, to.block, repeats ? nullptr : target});
  if (!repeats)
    target->predecessors.push_back(source);
}

} // namespace

void make_flow_canonical(Function& function) {
  ir::run_passes(function, "lower-switch");
  ir::make_reducible(function);
  ir::run_passes(function, "loop-simplify,lcssa");
}

FlowGraph::FlowGraph(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  DenseMap<const Loop*, FlowNode*> loop_nodes{{nullptr, &nodes_.emplace_back()}};
  const auto add_node = [&](BasicBlock* block, const Loop* loop) {
    FlowNode* holder = loop_nodes.at(loop);
    FlowNode& node = nodes_.emplace_back();
    node.block = block;
    node.loop = holder;
    node.position = holder->body.size();
    holder->body.push_back(&node);
    return &node;
  };
  const ReversePostOrderTraversal<Function*> order(&function);
  for (BasicBlock* block : order) {
    const Loop* loop = loops.getLoopFor(block);
    if (loops.isLoopHeader(block)) {
      FlowNode* node = add_node(block, loop->getParentLoop());
      loop_nodes[loop] = node;
    }
    blocks_[block] = add_node(block, loop);
  }
  for (BasicBlock* block : order)
    for (BasicBlock* successor : successors(block))
      add_edge(*blocks_.at(block), *blocks_.at(successor));

  for (FlowNode& node : nodes_) {
    for (FlowNode* predecessor : node.predecessors)
      node.parent = node.parent ? common_dominator(node.parent, predecessor) : predecessor;
    if (node.parent)
      node.parent->children.push_back(&node);
  }
}

const FlowNode& FlowGraph::target_of(const BasicBlock& from, const BasicBlock& to) const {
  const FlowNode& node = node_of(to);
  return is_header(node) && !holds(*node.loop, node_of(from)) ? *node.loop : node;
}

Spread FlowGraph::spread_from(const FlowNode& node) {
  // Each edge of `node` starts a label, which flows downwards. Where two meet, a new one starts.
  struct Arrival {
    unsigned label;
    bool is_join = false;
  };
  std::map<unsigned, Arrival> pending;
  std::optional<unsigned> repeating;
  SmallVector<unsigned> leaving;
  const auto follow = [&](const FlowEdge& edge, unsigned label) {
    if (edge.target) {
      Arrival& arrival = pending.try_emplace(edge.target->position, label).first->second;
      arrival.is_join |= arrival.label != label;
    } else if (edge.to == node.loop->block) {
      repeating = label;
    } else {
      leaving.push_back(label);
    }
  };
  for (const auto [label, edge] : enumerate(node.edges))
    follow(edge, label);

  Spread spread;
  unsigned next_label = node.edges.size();
  while (!pending.empty()) {
    auto [position, arrival] = *pending.begin();
    pending.erase(pending.begin());
    const FlowNode* reached = node.loop->body[position];
    if (arrival.is_join) {
      spread.joins.push_back(reached);
      arrival.label = next_label++;
    }
    const bool all_together = pending.empty() && leaving.empty() && !repeating;
    if (all_together && arrival.label >= node.edges.size())
      return spread;
    if (arrival.label < node.edges.size())
      spread.arms.emplace_back(reached, arrival.label);
    for (const FlowEdge& edge : reached->edges)
      follow(edge, arrival.label);
  }
  spread.splits_loop = any_of(leaving, [&](unsigned label) { return label != repeating; });
  return spread;
}

SmallVector<const FlowNode*> FlowGraph::deciders_of(const FlowNode& node) {
  SmallSetVector<const FlowNode*, 8> between(node.predecessors.begin(), node.predecessors.end());
  for (std::size_t next = 0; next < between.size(); ++next)
    if (between[next] != node.parent)
      between.insert_range(between[next]->predecessors);
  const auto strays = [&](const FlowEdge& edge) {
    return edge.target != &node && !between.contains(edge.target);
  };
  if (none_of(between, [&](const FlowNode* each) { return any_of(each->edges, strays); }))
    return {};
  return SmallVector<const FlowNode*>(between.getArrayRef());
}

} // namespace heddle::cpu

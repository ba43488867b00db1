// Control flow as the vectoriser sees it: at each depth of loop nesting, an acyclic graph whose
// nodes are blocks and whole inner loops.
#pragma once

#include "codegen/cpu/shape.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

#include <deque>
#include <vector>

namespace heddle::cpu {

/// Leaves only two-way branches, and reducible loops in simplified and LCSSA form.
void make_flow_canonical(llvm::Function& function);

struct FlowNode;

struct FlowEdge {
  llvm::BasicBlock* from;
  llvm::BasicBlock* to;
  FlowNode* target; ///< Null if the edge repeats or leaves the loop that holds its node.
};

struct FlowNode {
  llvm::BasicBlock* block = nullptr; ///< For a loop, its header.
  std::vector<FlowNode*> body;       ///< For a loop, its nodes in topological order.
  FlowNode* loop = nullptr;          ///< The loop that holds this node.
  unsigned position = 0;             ///< In the body of that loop.

  llvm::SmallVector<FlowEdge, 2> edges; ///< For a loop, all of its exits.
  llvm::SmallVector<FlowNode*, 2> predecessors;
  FlowNode* parent = nullptr;               ///< The immediate dominator within the same body.
  llvm::SmallVector<FlowNode*, 2> children; ///< In topological order.

  bool is_loop() const { return !body.empty(); }
};

/// What follows when threads leave one node by different edges, or a loop at different times.
struct Spread {
  /// The nodes where threads that went different ways meet again.
  llvm::SmallVector<const FlowNode*> joins;
  /// The nodes before any such meeting, each with the number of the edge that leads to it.
  llvm::SmallVector<std::pair<const FlowNode*, unsigned>> arms;
  /// Whether some threads may leave the enclosing loop while others go round it again.
  bool splits_loop = false;
};

class FlowGraph {
public:
  /// Needs canonical flow.
  explicit FlowGraph(llvm::Function& function);
  FlowGraph(FlowGraph&&) noexcept = default;

  const FlowNode& entry() const { return *outermost().body.front(); }
  const FlowNode& node_of(const llvm::BasicBlock& block) const { return *blocks_.at(&block); }
  /// A stand-in for the loop that holds the nodes outside all loops.
  const FlowNode& outermost() const { return nodes_.front(); }

  /// The node that the edge from `from` to `to` enters. For a back edge, the header's own node.
  const FlowNode& target_of(const llvm::BasicBlock& from, const llvm::BasicBlock& to) const;

  static Spread spread_from(const FlowNode& node);

  /// The nodes on the paths from `node`'s parent to `node`, the parent included. Empty if every
  /// path from the parent leads to `node`, so that no branch can keep a thread away.
  static llvm::SmallVector<const FlowNode*> deciders_of(const FlowNode& node);

private:
  std::deque<FlowNode> nodes_;
  llvm::DenseMap<const llvm::BasicBlock*, FlowNode*> blocks_;
};

} // namespace heddle::cpu

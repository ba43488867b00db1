#include "codegen/cpu/polling.h"

#include "codegen/cpu/flow.h"
#include "codegen/cpu/gang.h"
#include "ir/dialect.h"
#include "ir/queries.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

/// The instructions of `loop` that decide when it ends, through data or through control.
SetVector<const Instruction*> exit_slice(const Loop& loop, const DominatorTree& dominators) {
  SetVector<const Instruction*> slice;
  const auto add_branches_above = [&](const BasicBlock* block, const BasicBlock* top) {
    for (const DomTreeNode* node = dominators[block]; node && loop.contains(node->getBlock());
         node = node->getIDom()) {
      slice.insert(node->getBlock()->getTerminator());
      if (node->getBlock() == top)
        break;
    }
  };
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  for (const BasicBlock* block : exiting) {
    slice.insert(block->getTerminator());
    if (!dominators.dominates(block, loop.getLoopLatch()))
      add_branches_above(block, loop.getHeader());
  }
  for (std::size_t next = 0; next < slice.size(); ++next) {
    const Instruction* instruction = slice[next];
    for (const Value* operand : instruction->operands())
      if (const auto* source = dyn_cast<Instruction>(operand); source && loop.contains(source))
        slice.insert(source);
    if (const BasicBlock* join = instruction->getParent();
        isa<PHINode>(instruction) && join != loop.getHeader())
      for (const BasicBlock* predecessor : predecessors(join))
        add_branches_above(predecessor, dominators[join]->getIDom()->getBlock());
  }
  return slice;
}

bool may_be_waiting(const Loop& loop, const DominatorTree& dominators, const LoopInfo& loops,
                    const DenseSet<const Function*>& signalling) {
  const auto always_meets_block = [&](const BasicBlock* block) {
    return dominators.dominates(block, loop.getLoopLatch()) &&
           any_of(*block, [](const Instruction& each) { return ir::is_barrier(each); });
  };
  if (any_of(loop.blocks(), always_meets_block))
    return false;
  return any_of(exit_slice(loop, dominators), [&](const Instruction* instruction) {
    if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(instruction))
      return loops.getLoopFor(exchange->getParent())
          ->isLoopInvariant(exchange->getCompareOperand());
    if (const auto* call = dyn_cast<CallInst>(instruction))
      return signalling.contains(call->getCalledFunction());
    return ir::is_signalling_access(*instruction);
  });
}

} // namespace

void yield_in_polling_loops(host::Kernel& kernel) {
  Function& function = kernel.function();
  const auto signalling = ir::functions_reaching(kernel.module(), ir::is_signalling_access);
  if (!signalling.contains(&function))
    return;
  make_flow_canonical(function);
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);

  SmallVector<std::pair<BasicBlock*, BasicBlock*>> back_edges;
  for (const Loop* loop : loops.getLoopsInPreorder())
    if (may_be_waiting(*loop, dominators, loops, signalling))
      back_edges.emplace_back(loop->getLoopLatch(), loop->getHeader());
  for (const auto& [latch, header] : back_edges) {
    kernel.remark(*latch->getTerminator(),
                  "this loop may wait for another thread, so others run between its iterations");
    IRBuilder<> builder(SplitBlockPredecessors(header, latch, "")->getTerminator());
    emit_marker(builder, Marker::Yield, builder.getVoidTy());
  }
}

} // namespace heddle::cpu

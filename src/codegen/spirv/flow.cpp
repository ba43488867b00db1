#include "codegen/spirv/flow.h"

#include "codegen/gpu/lowering.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/PostDominators.h>

namespace heddle::spirv {

using namespace llvm;
using ir::Op;

namespace {

const CallInst* find_recursive_call(Module& module) {
  CallGraph graph(module);
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle)
    if (Function* caller = cycle->front()->getFunction(); caller && cycle.hasCycle())
      for (const CallInst* call : ir::collect<CallInst>(*caller))
        if (is_contained(*cycle, graph[call->getCalledFunction()]))
          return call;
  return nullptr;
}

/// Even one address may give threads different values, if another block is writing to it.
bool reads_fixed_memory(const LoadInst& load) {
  const Value* object = getUnderlyingObject(load.getPointerOperand(), 0);
  const auto* variable = dyn_cast<GlobalVariable>(object);
  return load.hasMetadata(LLVMContext::MD_invariant_load) || isa<Argument>(object) ||
         (variable && variable->isConstant());
}

bool differs_by_thread(const Instruction& instruction) {
  if (const std::optional<Op> op = ir::op_of(instruction))
    return op != Op::BlockIndex && op != Op::BlockSize && op != Op::GridSize;
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return !reads_fixed_memory(*load);
  return isa<AllocaInst>(instruction) || instruction.mayReadFromMemory();
}

} // namespace

Status flatten(codegen::Kernel& kernel) {
  if (const CallInst* call = find_recursive_call(kernel.module()))
    return gpu::not_supported(kernel, *call, "recursion");
  for (Function& function : kernel.module()) {
    if (function.isDeclaration() || !function.hasLocalLinkage())
      continue;
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::AlwaysInline);
  }
  for (CallInst* call : ir::collect<CallInst>(kernel.module()))
    call->removeFnAttr(Attribute::NoInline);
  ir::run_passes(kernel.module(), "always-inline,globaldce,function(sroa,adce)");
  return {};
}

void simplify_flow(Function& kernel) {
  ir::run_passes(kernel, "lower-switch");
  removeUnreachableBlocks(kernel);
  for (Instruction* instruction : ir::collect(kernel)) {
    if (isa<UnreachableInst>(instruction))
      ir::replace(*instruction, IRBuilder<>(instruction).CreateRetVoid());
    else if (ir::op_of(*instruction) == Op::Trap)
      instruction->eraseFromParent();
  }
  ir::make_reducible(kernel);
  ir::run_passes(kernel, "mergereturn");
}

DenseSet<const BasicBlock*> find_divergent_blocks(Function& kernel) {
  const PostDominatorTree joins(kernel);
  DenseSet<const BasicBlock*> divergent;
  SetVector<const Instruction*> varying;
  for (const Instruction& instruction : instructions(kernel))
    if (differs_by_thread(instruction))
      varying.insert(&instruction);

  for (std::size_t next = 0; next < varying.size(); ++next) {
    const Instruction* instruction = varying[next];
    for (const User* user : instruction->users())
      varying.insert(cast<Instruction>(user));
    if (!instruction->isTerminator())
      continue;
    // Threads are apart from a varying branch until the first block that all must pass.
    const BasicBlock* join = joins.getNode(instruction->getParent())->getIDom()->getBlock();
    SetVector<const BasicBlock*> apart(succ_begin(instruction), succ_end(instruction));
    for (std::size_t index = 0; index < apart.size(); ++index) {
      const BasicBlock* block = apart[index];
      varying.insert_range(make_pointer_range(block->phis()));
      if (block == join)
        continue;
      divergent.insert(block);
      apart.insert_range(successors(block));
    }
  }
  return divergent;
}

} // namespace heddle::spirv

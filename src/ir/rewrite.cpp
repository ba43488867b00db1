#include "ir/rewrite.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/Internalize.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace heddle::ir {

using namespace llvm;

namespace {

template <class Unit> void run_pipeline(Unit& unit, StringRef pipeline, TargetMachine* machine) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  PassBuilder builder(machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);

  PassManager<Unit> passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline))
    report_fatal_error(std::move(error));
  if constexpr (std::is_same_v<Unit, Module>)
    passes.run(unit, modules);
  else
    passes.run(unit, functions);
}

} // namespace

void replace(Instruction& old, Value* replacement) {
  if (!old.use_empty())
    old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

void erase_all(ArrayRef<Instruction*> instructions) {
  for (Instruction* instruction : instructions)
    replace(*instruction, PoisonValue::get(instruction->getType()));
}

void mark_invariant(Instruction& load) {
  load.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load.getContext(), {}));
}

CallInst* call_by_name(IRBuilderBase& builder, const Twine& name, Type* result,
                       ArrayRef<Value*> arguments) {
  const auto types = map_to_vector(arguments, [](Value* value) { return value->getType(); });
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(name.str(), FunctionType::get(result, types, false)), arguments);
}

Function* move_body(Function& function, ArrayRef<Type*> parameters) {
  Function* moved = Function::Create(FunctionType::get(function.getReturnType(), parameters, false),
                                     function.getLinkage(), "", function.getParent());
  moved->takeName(&function);
  moved->setCallingConv(function.getCallingConv());
  moved->addFnAttrs(AttrBuilder(function.getContext(), function.getAttributes().getFnAttrs()));
  moved->setSubprogram(function.getSubprogram());
  function.setSubprogram(nullptr);
  moved->splice(moved->end(), &function);
  return moved;
}

Function* clone_for_analysis(Function& function) {
  Function* copy = Function::Create(function.getFunctionType(), GlobalValue::InternalLinkage,
                                    function.getName(), function.getParent());
  copy->setAttributes(function.getAttributes());
  ValueToValueMapTy copies;
  for (auto [from, to] : zip(function.args(), copy->args())) {
    copies[&from] = &to;
    to.setName(from.getName());
  }
  SmallVector<BasicBlock*> blocks;
  for (const BasicBlock& block : function)
    copies[&block] = blocks.emplace_back(CloneBasicBlock(&block, copies, "", copy));
  remapInstructionsInBlocks(blocks, copies);
  return copy;
}

void run_passes(Module& module, StringRef pipeline, TargetMachine* machine) {
  run_pipeline(module, pipeline, machine);
}

void run_passes(Function& function, StringRef pipeline, TargetMachine* machine) {
  run_pipeline(function, pipeline, machine);
}

std::vector<Instruction*> in_dominance_order(Function& function) {
  removeUnreachableBlocks(function);
  std::vector<Instruction*> order;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
    append_range(order, make_pointer_range(*block));
  return order;
}

void make_reducible(Function& function) {
  ReversePostOrderTraversal<const Function*> order(&function);
  // LLVM 22's fix-irreducible mishandles switches, and loses phi inputs in nested cycles.
  if (containsIrreducibleCFG<const BasicBlock*>(order, LoopInfo(DominatorTree(function))))
    run_passes(function, "lower-switch,reg2mem,fix-irreducible,mem2reg");
}

bool link_needed(Module& module, std::unique_ptr<Module> library) {
  const auto make_internal = [](Module& linked, const StringSet<>& added) {
    internalizeModule(linked,
                      [&](const GlobalValue& symbol) { return !added.contains(symbol.getName()); });
  };
  return !Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, make_internal);
}

void prune(Module& module, function_ref<bool(const GlobalValue&)> keep) {
  for (GlobalValue& symbol : module.global_values()) {
    if (symbol.isDeclaration())
      continue;
    if (auto* object = dyn_cast<GlobalObject>(&symbol))
      object->setComdat(nullptr);
    const bool kept = keep(symbol);
    symbol.setVisibility(GlobalValue::DefaultVisibility);
    symbol.setLinkage(kept ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
  }
  run_passes(module, "globaldce");
}

} // namespace heddle::ir

#include "frontend/ptx/thread_state.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

namespace heddle::ptx {
namespace {

// The last is named for the verifier's message.
constexpr llvm::StringLiteral carry_reader = "heddle.read_carry";
constexpr llvm::StringLiteral carry_writer = "heddle.write_carry";
constexpr llvm::StringLiteral exit_marker = "exit under recursion";

bool calls(const llvm::Instruction& instruction, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == name;
}

bool touches_carry(const llvm::Instruction& instruction) {
  return calls(instruction, carry_reader) || calls(instruction, carry_writer);
}

bool exits(const llvm::Instruction& instruction) { return calls(instruction, exit_marker); }

/// Whether `function` reads a carry that its caller left.
bool takes_carry(llvm::Function& function) {
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function))
    if (const auto first = llvm::find_if(*block, touches_carry); first != block->end())
      return calls(*first, carry_reader);
  return false;
}

/// Goes from callees to callers, leaving recursion alone.
void bring_together(llvm::Module& module) {
  const auto carrying = ir::functions_reaching(module, touches_carry);
  llvm::DenseSet<const llvm::Function*> inlinable;
  llvm::DenseSet<const llvm::Function*> exiting;
  llvm::DenseSet<const llvm::Function*> taking_carry;
  const auto inline_calls = [&](llvm::Function& caller, const auto& callees) {
    for (bool changed = true; std::exchange(changed, false);)
      for (llvm::CallInst* call : ir::collect<llvm::CallInst>(caller))
        if (llvm::InlineFunctionInfo info; callees.contains(call->getCalledFunction()) &&
                                           inlinable.contains(call->getCalledFunction()))
          changed |= llvm::InlineFunction(*call, info).isSuccess();
  };

  llvm::CallGraph graph(module);
  for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
    llvm::Function* function = cycle->front()->getFunction();
    if (!function || function->isDeclaration() || cycle.hasCycle())
      continue;
    inline_calls(*function, exiting);
    if (llvm::any_of(ir::collect<llvm::CallInst>(*function), [&](const llvm::CallInst* call) {
          return taking_carry.contains(call->getCalledFunction()) || calls(*call, carry_reader);
        }))
      inline_calls(*function, carrying);
    inlinable.insert(function);
    if (llvm::any_of(llvm::instructions(*function), exits))
      exiting.insert(function);
    if (takes_carry(*function))
      taking_carry.insert(function);
  }
}

void replace_placeholders(llvm::Function& function) {
  llvm::Value* flag = nullptr;
  for (llvm::CallInst* call : ir::collect<llvm::CallInst>(function)) {
    llvm::IRBuilder<> builder(call);
    if (exits(*call) && ir::is_kernel(function)) {
      builder.CreateRetVoid();
      call->getNextNode()->eraseFromParent();
      call->eraseFromParent();
    } else if (touches_carry(*call)) {
      if (!flag) {
        llvm::IRBuilder<> at_entry(&function.getEntryBlock().front());
        flag = at_entry.CreateAlloca(builder.getInt1Ty());
        at_entry.CreateStore(builder.getFalse(), flag);
      }
      if (calls(*call, carry_writer))
        ir::replace(*call, builder.CreateStore(call->getArgOperand(0), flag));
      else
        ir::replace(*call, builder.CreateLoad(builder.getInt1Ty(), flag));
    }
  }
}

} // namespace

llvm::Value* read_carry(llvm::IRBuilderBase& builder) {
  return ir::call_by_name(builder, carry_reader, builder.getInt1Ty());
}

void write_carry(llvm::IRBuilderBase& builder, llvm::Value* carry) {
  ir::call_by_name(builder, carry_writer, builder.getVoidTy(), carry);
}

void exit_thread(llvm::IRBuilderBase& builder) {
  ir::call_by_name(builder, exit_marker, builder.getVoidTy());
  builder.CreateUnreachable();
}

void localise_thread_state(llvm::Module& module) {
  if (module.getFunction(carry_reader) || module.getFunction(exit_marker))
    bring_together(module);
  llvm::for_each(module, replace_placeholders);
}

} // namespace heddle::ptx

#include "codegen/nvptx/atomics.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <fmt/format.h>
#include <llvm/IR/InlineAsm.h>

namespace heddle::nvptx {

using namespace llvm;

namespace {

void order_with_fences(AtomicRMWInst& atomic) {
  const AtomicOrdering order = atomic.getOrdering();
  const SyncScope::ID scope = atomic.getSyncScopeID();
  if (isReleaseOrStronger(order))
    IRBuilder<>(&atomic).CreateFence(
        order == AtomicOrdering::SequentiallyConsistent ? order : AtomicOrdering::Release, scope);
  if (isAcquireOrStronger(order))
    IRBuilder<>(atomic.getNextNode()).CreateFence(AtomicOrdering::Acquire, scope);
  atomic.setOrdering(AtomicOrdering::Monotonic);
}

/// PTX's operation and kind of operand. Empty if it has none, and then LLVM makes a loop of
/// compare-and-swap, which does keep its scope.
StringRef atom_operation(const AtomicRMWInst& atomic, unsigned bits) {
  if (bits != 32 && bits != 64)
    return {};
  switch (atomic.getOperation()) {
  case AtomicRMWInst::Xchg: return "exch.b";
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return "add.u";
  case AtomicRMWInst::And: return "and.b";
  case AtomicRMWInst::Or: return "or.b";
  case AtomicRMWInst::Xor: return "xor.b";
  case AtomicRMWInst::Max: return "max.s";
  case AtomicRMWInst::Min: return "min.s";
  case AtomicRMWInst::UMax: return "max.u";
  case AtomicRMWInst::UMin: return "min.u";
  case AtomicRMWInst::FAdd: return atomic.getType()->isFloatingPointTy() ? "add.f" : "";
  case AtomicRMWInst::UIncWrap: return bits == 32 ? "inc.u" : "";
  case AtomicRMWInst::UDecWrap: return bits == 32 ? "dec.u" : "";
  default: return {};
  }
}

void reach_system(AtomicRMWInst& atomic) {
  Type* type = atomic.getType();
  const unsigned bits = atomic.getDataLayout().getTypeSizeInBits(type);
  const StringRef operation = atom_operation(atomic, bits);
  if (operation.empty())
    return;
  IRBuilder<> builder(&atomic);
  Value* value = atomic.getValOperand();
  if (atomic.getOperation() == AtomicRMWInst::Sub)
    value = builder.CreateNeg(value);
  const char place = type->isFloatTy() ? 'f' : type->isDoubleTy() ? 'd' : bits == 32 ? 'r' : 'l';
  InlineAsm* instruction =
      InlineAsm::get(FunctionType::get(type, {builder.getPtrTy(), type}, false),
                     fmt::format("atom.relaxed.sys.{}{} $0, [$1], $2;", operation.str(), bits),
                     fmt::format("={0},l,{0},~{{memory}}", place), /*hasSideEffects=*/true);
  Value* address = builder.CreateAddrSpaceCast(atomic.getPointerOperand(), builder.getPtrTy());
  ir::replace(atomic, builder.CreateCall(instruction, {address, value}));
}

} // namespace

void lower_atomics(Module& module) {
  const SyncScope::ID block = module.getContext().getOrInsertSyncScopeID("block");
  for (Instruction* instruction : ir::collect(module)) {
    if (getAtomicSyncScopeID(instruction) == SyncScope::SingleThread) {
      // Such a fence only restrains the optimiser.
      if (isa<FenceInst>(instruction)) {
        instruction->eraseFromParent();
        continue;
      }
      setAtomicSyncScopeID(instruction, block);
    }
    if (auto* atomic = dyn_cast<AtomicRMWInst>(instruction)) {
      order_with_fences(*atomic);
      if (atomic->getSyncScopeID() == SyncScope::System &&
          atomic->getPointerAddressSpace() != to_underlying(ir::Space::Shared))
        reach_system(*atomic);
    }
  }
}

} // namespace heddle::nvptx

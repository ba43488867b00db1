#include "codegen/cpu/advice.h"
#include "codegen/cpu/widen.h"

#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

/// One worker runs a whole block, so what is atomic only within a block needs no lock.
bool is_local(const Instruction& atomic) {
  return getAtomicSyncScopeID(&atomic) == SyncScope::SingleThread;
}

Value* emit_scalar_atomic(GangBuilder& gang, Instruction& atomic, ArrayRef<Value*> operands) {
  if (!is_local(atomic))
    return emit_copy(gang, atomic, operands);
  Value* old = gang.CreateLoad(operands[1]->getType(), operands[0]);
  if (const auto* update = dyn_cast<AtomicRMWInst>(&atomic)) {
    gang.CreateStore(buildAtomicRMWValue(update->getOperation(), gang, old, operands[1]),
                     operands[0]);
    return old;
  }
  Value* matches = gang.CreateICmpEQ(old, operands[1]);
  gang.CreateStore(gang.CreateSelect(matches, operands[2], old), operands[0]);
  return gang.CreateInsertValue(gang.CreateInsertValue(PoisonValue::get(atomic.getType()), old, 0),
                                matches, 1);
}

std::optional<RecurKind> combination_of(const AtomicRMWInst& update) {
  switch (update.getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return RecurKind::Add;
  case AtomicRMWInst::And: return RecurKind::And;
  case AtomicRMWInst::Or: return RecurKind::Or;
  case AtomicRMWInst::Xor: return RecurKind::Xor;
  case AtomicRMWInst::Max: return RecurKind::SMax;
  case AtomicRMWInst::Min: return RecurKind::SMin;
  case AtomicRMWInst::UMax: return RecurKind::UMax;
  case AtomicRMWInst::UMin: return RecurKind::UMin;
  default: return std::nullopt;
  }
}

/// Integer updates whose old values nobody wants may be combined in any order.
Value* combine_then_update(GangBuilder& gang, AtomicRMWInst& update, RecurKind combination) {
  Value* neutral = gang.splat(getRecurrenceIdentity(combination, update.getType(), {}));
  Value* values = gang.blend(gang.mask(), gang.vector(*update.getValOperand()), neutral);
  emit_scalar_atomic(
      gang, update,
      {gang.base(*update.getPointerOperand()), createSimpleReduction(gang, values, combination)});
  return nullptr;
}

/// Applies the lanes' updates in order to a private copy, and publishes it with one exchange. The
/// results are exactly those of separate atomics that nothing came between.
Value* update_in_one_exchange(GangBuilder& gang, AtomicRMWInst& update) {
  Value* address = gang.base(*update.getPointerOperand());
  Type* type = update.getType();
  Type* word = gang.getIntNTy(update.getDataLayout().getTypeSizeInBits(type));
  Value* copy = gang.add_variable(type);

  BasicBlock* attempt = gang.add_block("attempt");
  gang.CreateBr(attempt);
  gang.SetInsertPoint(attempt);
  LoadInst* before = gang.CreateAlignedLoad(word, address, update.getAlign());
  if (!is_local(update))
    before->setAtomic(AtomicOrdering::Monotonic);
  gang.CreateStore(before, copy);
  Value* olds = gang.for_each_lane(
      update.getValOperand(), update.use_empty() ? gang.getVoidTy() : type,
      [&](ArrayRef<Value*> value) {
        Value* old = gang.CreateLoad(type, copy);
        gang.CreateStore(buildAtomicRMWValue(update.getOperation(), gang, old, value[0]), copy);
        return old;
      });
  Value* after = gang.CreateLoad(word, copy);
  if (is_local(update)) {
    gang.CreateAlignedStore(after, address, update.getAlign());
    return olds;
  }
  Value* exchange = gang.CreateAtomicCmpXchg(address, before, after, update.getAlign(),
                                             update.getOrdering(), AtomicOrdering::Monotonic);
  BasicBlock* done = gang.add_block("exchanged");
  gang.CreateCondBr(gang.CreateExtractValue(exchange, 1), done, attempt);
  gang.SetInsertPoint(done);
  return olds;
}

} // namespace

Value* widen_atomic(GangBuilder& gang, Instruction& atomic) {
  SmallVector<Value*> operands(atomic.operands());
  if (gang.width() == 1) {
    for (Value*& operand : operands)
      operand = gang.base(*operand);
    return emit_scalar_atomic(gang, atomic, operands);
  }
  if (auto* update = dyn_cast<AtomicRMWInst>(&atomic);
      update && gang.shapes().of(*update->getPointerOperand()).is_uniform()) {
    gang.kernel().remark(atomic, "the lanes of this atomic are combined into one update");
    const std::optional<RecurKind> combination = combination_of(*update);
    return combination && update->use_empty() ? combine_then_update(gang, *update, *combination)
                                              : update_in_one_exchange(gang, *update);
  }
  if (is_local(atomic))
    gang.kernel().remark(atomic, "this atomic is a plain update, lane by lane");
  else
    gang.kernel().remark(atomic, "this atomic takes a lock for each lane", advice::locked_atomic);
  return gang.for_each_lane(
      operands, atomic.use_empty() ? gang.getVoidTy() : atomic.getType(),
      [&](ArrayRef<Value*> scalars) { return emit_scalar_atomic(gang, atomic, scalars); },
      is_local(atomic));
}

} // namespace heddle::cpu

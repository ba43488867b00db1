#include "codegen/spirv/accesses.h"

#include "codegen/gpu/lowering.h"
#include "codegen/spirv/builtins.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace heddle::spirv {

using namespace llvm;

namespace {

void expand_block_operation(MemIntrinsic& operation) {
  auto* transfer = dyn_cast<MemTransferInst>(&operation);
  Align unit = std::min(operation.getDestAlign().valueOrOne(), Align(8));
  if (transfer)
    unit = std::min(unit, transfer->getSourceAlign().valueOrOne());
  const KnownBits length = computeKnownBits(operation.getLength(), operation.getDataLayout());
  unit = std::min(unit, Align(1ULL << std::min(length.countMinTrailingZeros(), 3U)));

  IRBuilder<> builder(&operation);
  Type* word = builder.getIntNTy(8 * unit.value());
  Value* count = builder.CreateLShr(builder.CreateZExt(operation.getLength(), builder.getInt64Ty()),
                                    Log2(unit));
  const auto do_word = [&](Value* index) {
    Value* value = nullptr;
    if (isa<MemMoveInst>(operation)) {
      const auto address = [&](Value* pointer) {
        return builder.CreateAddrSpaceCast(pointer, builder.getPtrTy());
      };
      index = builder.CreateSelect(
          builder.CreateICmpUGT(address(transfer->getRawDest()), address(transfer->getRawSource())),
          builder.CreateAdd(count, builder.CreateNot(index)), index);
    }
    if (transfer)
      value =
          builder.CreateAlignedLoad(word, builder.CreateGEP(word, transfer->getRawSource(), index),
                                    unit, operation.isVolatile());
    else
      value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(operation).getValue(), word),
                                builder.getInt(APInt::getSplat(8 * unit.value(), APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateGEP(word, operation.getRawDest(), index), unit,
                               operation.isVolatile());
  };

  constexpr unsigned most_unrolled = 8;
  if (const auto* known = dyn_cast<ConstantInt>(count);
      known && known->getZExtValue() <= most_unrolled) {
    for (unsigned index = 0; index < known->getZExtValue(); ++index)
      do_word(builder.getInt64(index));
  } else {
    Instruction* unless_empty =
        SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &operation, false);
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, unless_empty->getIterator());
    builder.SetInsertPoint(body);
    do_word(index);
  }
  operation.eraseFromParent();
}

StringRef native_atomic(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Xchg: return "Exchange";
  case AtomicRMWInst::Add: return "IAdd";
  case AtomicRMWInst::Sub: return "ISub";
  case AtomicRMWInst::And: return "And";
  case AtomicRMWInst::Or: return "Or";
  case AtomicRMWInst::Xor: return "Xor";
  case AtomicRMWInst::Min: return "SMin";
  case AtomicRMWInst::Max: return "SMax";
  case AtomicRMWInst::UMin: return "UMin";
  case AtomicRMWInst::UMax: return "UMax";
  default: return "";
  }
}

/// Expands one atomic access, to a relaxed one between any fences that its order needs.
class AtomicExpansion {
public:
  AtomicExpansion(Instruction& access, unsigned bits)
      : access_(access), builder_(&access), word_(builder_.getIntNTy(bits)),
        address_(builder_.CreateAddrSpaceCast(access.getOperand(isa<StoreInst>(access) ? 1 : 0),
                                              builder_.getPtrTy())) {}

  void run() {
    const bool is_ordered = isStrongerThanMonotonic(ir::ordering_of(access_));
    if (is_ordered)
      emit_fence(builder_);
    Value* result = expand();
    if (is_ordered)
      emit_fence(builder_);
    ir::replace(access_, result);
  }

private:
  Value* to_word(Value* value) { return builder_.CreateBitOrPointerCast(value, word_); }
  Value* from_word(Value* word) {
    return builder_.CreateBitOrPointerCast(word, access_.getAccessType());
  }

  Value* atomic(StringRef name, ArrayRef<Value*> operands) {
    SmallVector<Value*> arguments{address_, builder_.getInt32(to_underlying(Scope::Device)),
                                  relaxed()};
    append_range(arguments, operands);
    return call_builtin(builder_, ("__spirv_Atomic" + name).str(), word_, arguments);
  }
  Value* relaxed() { return builder_.getInt32(0); }
  Value* swap_if(Value* expected, Value* wanted) {
    return atomic("CompareExchange", {relaxed(), wanted, expected});
  }

  Value* update_by_retrying(AtomicRMWInst& update) {
    Value* first_guess = atomic("Load", {});
    BasicBlock* before = update.getParent();
    BasicBlock* loop = before->splitBasicBlock(&update);
    BasicBlock* after = loop->splitBasicBlock(&update);
    loop->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(loop);
    PHINode* guess = builder_.CreatePHI(word_, 2);
    Value* found =
        swap_if(guess, to_word(buildAtomicRMWValue(update.getOperation(), builder_,
                                                   from_word(guess), update.getValOperand())));
    guess->addIncoming(first_guess, before);
    guess->addIncoming(found, loop);
    builder_.CreateCondBr(builder_.CreateICmpEQ(found, guess), after, loop);
    builder_.SetInsertPoint(&update);
    return found;
  }

  Value* expand() {
    if (isa<LoadInst>(access_))
      return from_word(atomic("Load", {}));
    if (isa<StoreInst>(access_))
      return atomic("Exchange", to_word(access_.getOperand(0)));
    if (auto* update = dyn_cast<AtomicRMWInst>(&access_)) {
      const StringRef name = native_atomic(update->getOperation());
      return from_word(name.empty() ? update_by_retrying(*update)
                                    : atomic(name, to_word(update->getValOperand())));
    }
    Value* expected = to_word(access_.getOperand(1));
    Value* found = swap_if(expected, to_word(access_.getOperand(2)));
    Value* result =
        builder_.CreateInsertValue(PoisonValue::get(access_.getType()), from_word(found), 0);
    return builder_.CreateInsertValue(result, builder_.CreateICmpEQ(found, expected), 1);
  }

  Instruction& access_;
  IRBuilder<> builder_;
  Type* word_;
  Value* address_;
};

} // namespace

Status expand_accesses(codegen::Kernel& kernel, const Abilities& abilities) {
  for (Instruction* instruction : ir::collect(kernel.function())) {
    if (auto* operation = dyn_cast<MemIntrinsic>(instruction)) {
      expand_block_operation(*operation);
    } else if (isa<FenceInst>(instruction)) {
      IRBuilder<> builder(instruction);
      emit_fence(builder);
      instruction->eraseFromParent();
    } else if (instruction->isAtomic()) {
      const unsigned bits =
          instruction->getDataLayout().getTypeSizeInBits(instruction->getAccessType());
      if (bits != 32 && (bits != 64 || !abilities.wide_atomics))
        return gpu::not_supported(kernel, *instruction,
                                  fmt::format("an atomic operation on {} bits", bits));
      AtomicExpansion(*instruction, bits).run();
    }
  }
  return {};
}

} // namespace heddle::spirv

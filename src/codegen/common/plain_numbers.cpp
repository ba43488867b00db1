#include "codegen/common/plain_numbers.h"

#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace heddle::codegen {

using namespace llvm;

namespace {

bool is_half(const Value* value) { return value->getType()->isHalfTy(); }

/// A float has more than twice a half's digits, so rounding to both is as good as rounding once.
class HalfExpansion {
public:
  explicit HalfExpansion(Instruction& operation) : operation_(operation), builder_(&operation) {}

  Value* run() {
    const bool gives_half = is_half(&operation_);
    Value* first = operation_.getOperand(0);
    if (isa<FPExtInst>(operation_))
      return builder_.CreateFPExt(widen(first), operation_.getType());
    if (isa<FPTruncInst>(operation_))
      return narrow(first->getType()->isFloatTy() ? first : round_to_odd(first));

    Type* type = gives_half ? builder_.getFloatTy() : operation_.getType();
    Value* result = nullptr;
    if (auto* call = dyn_cast<IntrinsicInst>(&operation_)) {
      const auto arguments = map_to_vector(call->args(), [&](Value* each) { return widen(each); });
      result = builder_.CreateIntrinsic(type, call->getIntrinsicID(), arguments);
    } else {
      Instruction* copy = operation_.clone();
      for (Use& operand : copy->operands())
        operand.set(widen(operand));
      copy->mutateType(type);
      result = builder_.Insert(copy);
    }
    return gives_half ? narrow(result) : result;
  }

private:
  Value* widen(Value* value) {
    if (!is_half(value))
      return value;
    Value* bits = builder_.CreateZExt(builder_.CreateBitCast(value, builder_.getInt16Ty()),
                                      builder_.getInt32Ty());
    return ir::call_by_name(builder_, "__heddle_half_to_float", builder_.getFloatTy(), bits);
  }

  Value* narrow(Value* value) {
    Value* bits =
        ir::call_by_name(builder_, "__heddle_half_from_float", builder_.getInt32Ty(), value);
    return builder_.CreateBitCast(builder_.CreateTrunc(bits, builder_.getInt16Ty()),
                                  builder_.getHalfTy());
  }

  /// The float towards zero, with its last bit set if anything was lost.
  Value* round_to_odd(Value* wide) {
    Value* nearest = builder_.CreateFPTrunc(wide, builder_.getFloatTy());
    Value* wanted = builder_.CreateUnaryIntrinsic(Intrinsic::fabs, wide);
    Value* got = builder_.CreateUnaryIntrinsic(Intrinsic::fabs,
                                               builder_.CreateFPExt(nearest, wide->getType()));
    const auto as_word = [&](Value* truth) {
      return builder_.CreateZExt(truth, builder_.getInt32Ty());
    };
    Value* bits = builder_.CreateSub(builder_.CreateBitCast(nearest, builder_.getInt32Ty()),
                                     as_word(builder_.CreateFCmpOGT(got, wanted)));
    return builder_.CreateBitCast(
        builder_.CreateOr(bits, as_word(builder_.CreateFCmpONE(got, wanted))),
        builder_.getFloatTy());
  }

  Instruction& operation_;
  IRBuilder<> builder_;
};

bool computes_with_half(const Instruction& instruction) {
  return isa<UnaryOperator, BinaryOperator, CmpInst, CastInst, IntrinsicInst>(instruction) &&
         !isa<BitCastInst>(instruction) &&
         (is_half(&instruction) || any_of(instruction.operands(), is_half));
}

void expand_rounding(IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  const bool is_away = id == Intrinsic::lround || id == Intrinsic::llround;
  if (!is_away && id != Intrinsic::lrint && id != Intrinsic::llrint)
    return;
  IRBuilder<> builder(&call);
  Value* whole = builder.CreateUnaryIntrinsic(is_away ? Intrinsic::round : Intrinsic::rint,
                                              call.getArgOperand(0));
  ir::replace(call, builder.CreateIntrinsic(call.getType(), Intrinsic::fptosi_sat, whole));
}

} // namespace

void expand_plain_numbers(Module& module) {
  for (IntrinsicInst* call : ir::collect<IntrinsicInst>(module))
    expand_rounding(*call);
  for (Instruction* instruction : ir::collect(module))
    if (computes_with_half(*instruction))
      ir::replace(*instruction, HalfExpansion(*instruction).run());
}

} // namespace heddle::codegen

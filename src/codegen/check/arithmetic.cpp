#include "codegen/check/arithmetic.h"

#include "ir/queries.h"

using namespace llvm;

namespace heddle::check {
namespace {

/// In plain arithmetic, which vectorises better than LLVM's intrinsics for this.
Value* overflows(IRBuilderBase& builder, Instruction::BinaryOps operation, Value* left,
                 Value* right) {
  const unsigned bits = left->getType()->getIntegerBitWidth();
  if (operation == Instruction::Mul) {
    Type* wide = builder.getIntNTy(2 * bits);
    Value* exact =
        builder.CreateMul(builder.CreateSExt(left, wide), builder.CreateSExt(right, wide));
    return builder.CreateICmpNE(
        exact, builder.CreateSExt(builder.CreateTrunc(exact, left->getType()), wide));
  }
  Value* result = builder.CreateBinOp(operation, left, right);
  return builder.CreateIsNeg(
      builder.CreateAnd(builder.CreateXor(left, result),
                        builder.CreateXor(right, operation == Instruction::Add ? result : left)));
}

/// The lowering of PTX shifts by any amount, and then picks the result only if that was in range.
bool is_guarded(const Instruction& shift) {
  return shift.hasOneUse() && isa<SelectInst>(shift.user_back());
}

void test_operation(BinaryOperator& operation, Prober& prober) {
  IRBuilder<> builder(&operation);
  Value* left = operation.getOperand(0);
  Value* right = operation.getOperand(1);
  auto* type = cast<IntegerType>(operation.getType());
  const auto report = [&](Value* condition, Site::Kind kind, const char* sign = "") {
    prober.probe_if(condition, operation,
                    {.kind = kind, .bytes = type->getBitWidth() / 8, .subject = sign},
                    {left, right});
    builder.SetInsertPoint(&operation);
  };

  switch (const Instruction::BinaryOps opcode = operation.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
    if (operation.hasNoSignedWrap() && type->getBitWidth() <= 64)
      report(overflows(builder, opcode, left, right), Site::Kind::Overflow,
             opcode == Instruction::Add   ? "+"
             : opcode == Instruction::Sub ? "-"
                                          : "*");
    return;
  case Instruction::SDiv:
  case Instruction::SRem:
    report(builder.CreateAnd(builder.CreateICmpEQ(left, builder.getInt(APInt::getSignedMinValue(
                                                            type->getBitWidth()))),
                             builder.CreateICmpEQ(right, Constant::getAllOnesValue(type))),
           Site::Kind::Overflow, opcode == Instruction::SDiv ? "/" : "%");
    [[fallthrough]];
  case Instruction::UDiv:
  case Instruction::URem: return report(builder.CreateIsNull(right), Site::Kind::DivisionByZero);
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    if (!is_guarded(operation))
      report(builder.CreateICmpUGE(right, ConstantInt::get(type, type->getBitWidth())),
             Site::Kind::Shift);
    return;
  default: return;
  }
}

} // namespace

void test_arithmetic(Function& function, Prober& prober) {
  for (BinaryOperator* operation : ir::collect<BinaryOperator>(function))
    if (operation->getType()->isIntegerTy())
      test_operation(*operation, prober);
}

} // namespace heddle::check

#include "codegen/cpu/widen.h"

#include "codegen/host/arithmetic.h"
#include "ir/dialect.h"

#include <llvm/Analysis/VectorUtils.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

/// See ShapeRules::apply for why a base is not always the same instruction on other bases.
Value* emit_base(GangBuilder& gang, Instruction& instruction, unsigned row) {
  const Shapes& shapes = gang.shapes();
  SmallVector<Value*> operands;
  bool is_real = shapes.of(instruction).level != Level::Row;
  for (Value* operand : instruction.operands()) {
    is_real &= shapes.of(*operand).is_uniform();
    if (shapes.of(*operand).is_varying())
      operands.push_back(gang.CreateSExt(gang.base(*cast<CastInst>(operand)->getOperand(0), row),
                                         operand->getType()));
    else
      operands.push_back(gang.base(*operand, row));
  }
  if (is_real)
    return emit_copy(gang, instruction, operands);

  // This base may belong to a lane that is off, of which the instruction's flags promise nothing.
  if (const auto* either = dyn_cast<PossiblyDisjointInst>(&instruction);
      either && either->isDisjoint() && instruction.getType()->getScalarSizeInBits() >= 8)
    return gang.CreateAdd(operands[0], operands[1]);
  if (isa<ZExtInst>(instruction) && shapes.of(instruction).stride != 0 &&
      !shapes.is_confined(*instruction.getOperand(0)))
    return gang.CreateSExt(operands[0], instruction.getType());
  Instruction* copy = emit_copy(gang, instruction, operands);
  copy->dropPoisonGeneratingAnnotations();
  copy->dropUBImplyingAttrsAndMetadata();
  return copy;
}

/// No processor divides vectors of integers, but a floating-point quotient truncates to the right
/// one when the operands fit its significand.
Value* divide_as_reals(GangBuilder& gang, BinaryOperator& division, bool is_signed) {
  const Instruction::BinaryOps opcode = division.getOpcode();
  Value* dividend = gang.vector(*division.getOperand(0));
  const unsigned bits = division.getType()->getIntegerBitWidth();
  const bool shares_divisor = gang.shapes().of(*division.getOperand(1)).is_uniform();
  Value* divisor = gang.CreateFreeze(shares_divisor ? gang.base(*division.getOperand(1))
                                                    : gang.vector(*division.getOperand(1)));
  divisor = gang.CreateSelect(gang.CreateIsNull(divisor), ConstantInt::get(divisor->getType(), 1),
                              divisor);
  const auto to_real = [&](Value* integer) {
    Type* real =
        integer->getType()->getWithNewType(bits <= 16 ? gang.getFloatTy() : gang.getDoubleTy());
    return is_signed ? gang.CreateSIToFP(integer, real) : gang.CreateUIToFP(integer, real);
  };
  Value* ratio = nullptr;
  if (shares_divisor && bits == 32) {
    // The bias outweighs the rounding errors, yet adds less than 1 / divisor.
    constexpr double biased_one = 1 + 0x1p-40;
    Value* reciprocal =
        gang.CreateFDiv(ConstantFP::get(gang.getDoubleTy(), biased_one), to_real(divisor));
    ratio = gang.CreateFMul(to_real(dividend), gang.splat(reciprocal));
  }
  divisor = shares_divisor ? gang.splat(divisor) : divisor;
  ratio = ratio ? ratio : gang.CreateFDiv(to_real(dividend), to_real(divisor));
  Value* quotient = gang.CreateFreeze(is_signed ? gang.CreateFPToSI(ratio, dividend->getType())
                                                : gang.CreateFPToUI(ratio, dividend->getType()));
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv)
    return quotient;
  return gang.CreateSub(dividend, gang.CreateMul(quotient, divisor));
}

Value* widen_division(GangBuilder& gang, BinaryOperator& division) {
  const unsigned bits = division.getType()->getIntegerBitWidth();
  const auto* constant = dyn_cast<ConstantInt>(division.getOperand(1));
  if (constant && !constant->isZero() && !constant->isMinusOne() &&
      (bits <= 32 || constant->getValue().isPowerOf2()))
    return gang.CreateBinOp(division.getOpcode(), gang.vector(*division.getOperand(0)),
                            gang.vector(*division.getOperand(1)));
  if (bits <= 32)
    return divide_as_reals(
        gang, division, is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode()));
  if (bits != 64)
    return nullptr;

  constexpr unsigned exact_bits = 52;
  Value* both =
      gang.CreateOr(gang.vector(*division.getOperand(0)), gang.vector(*division.getOperand(1)));
  Value* too_large = gang.where(gang.CreateIsNotNull(gang.CreateLShr(both, exact_bits)));
  return gang.choose(
      gang.any(too_large), [&] { return widen_lane_by_lane(gang, division); },
      [&] { return divide_as_reals(gang, division, true); });
}

/// LLVM would make scalar code of a saturating conversion.
Value* widen_saturation(GangBuilder& gang, IntrinsicInst& conversion) {
  const bool is_signed = conversion.getIntrinsicID() == Intrinsic::fptosi_sat;
  Value* real = gang.vector(*conversion.getArgOperand(0));
  Type* type = gang.widen(conversion.getType());
  const unsigned bits = type->getScalarSizeInBits();
  const double limit = std::ldexp(1.0, static_cast<int>(is_signed ? bits - 1 : bits));
  const auto is = [&](CmpInst::Predicate predicate, double bound) {
    return gang.CreateFCmp(predicate, real, ConstantFP::get(real->getType(), bound));
  };
  const auto unless = [&](Value* condition, const APInt& special, Value* otherwise) {
    return gang.CreateSelect(condition, ConstantInt::get(type, special), otherwise);
  };
  if (!is_signed)
    return unless(is(CmpInst::FCMP_ULE, 0), APInt(bits, 0),
                  unless(is(CmpInst::FCMP_OGE, limit), APInt::getMaxValue(bits),
                         gang.CreateFPToUI(real, type)));
  return unless(is(CmpInst::FCMP_UNO, 0), APInt(bits, 0),
                unless(is(CmpInst::FCMP_OGE, limit), APInt::getSignedMaxValue(bits),
                       unless(is(CmpInst::FCMP_OLE, -limit), APInt::getSignedMinValue(bits),
                              gang.CreateFPToSI(real, type))));
}

Value* widen_pure_call(GangBuilder& gang, CallInst& call) {
  if (ir::op_of(call) == ir::Op::ReciprocalSqrt)
    return host::reciprocal_sqrt(gang, gang.vector(*call.getArgOperand(0)), gang.kernel().target());
  const Intrinsic::ID id = call.getIntrinsicID();
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat)
    return widen_saturation(gang, cast<IntrinsicInst>(call));
  if (!isTriviallyVectorizable(id) && !isa<WithOverflowInst>(call))
    return nullptr;

  SmallVector<Value*> arguments;
  for (const auto [position, argument] : enumerate(call.args())) {
    if (!isVectorIntrinsicWithScalarOpAtArg(id, position, nullptr))
      arguments.push_back(gang.vector(*argument));
    else if (gang.shapes().of(*argument).is_uniform())
      arguments.push_back(gang.base(*argument));
    else
      return nullptr;
  }
  return gang.CreateIntrinsic(gang.widen(call.getType()), id, arguments);
}

Value* widen_address(GangBuilder& gang, GetElementPtrInst& address) {
  // A scalar base and a vector of indices is the form that gathers take.
  SmallVector<Value*> operands;
  for (Value* operand : address.operands())
    operands.push_back(gang.shapes().of(*operand).is_uniform() ? gang.base(*operand)
                                                               : gang.vector(*operand));
  Value* wide =
      gang.CreateGEP(address.getSourceElementType(), operands[0], ArrayRef(operands).drop_front());
  return wide->getType()->isVectorTy() ? wide : gang.splat(wide);
}

} // namespace

Parts widen_bases(GangBuilder& gang, Instruction& instruction) {
  Parts bases;
  for (const unsigned row : seq(gang.part_count(gang.shapes().of(instruction))))
    bases.push_back(emit_base(gang, instruction, row));
  return bases;
}

Value* widen_arithmetic(GangBuilder& gang, Instruction& instruction) {
  const auto operand = [&](unsigned position) {
    return gang.vector(*instruction.getOperand(position));
  };
  if (isa<ExtractElementInst, InsertElementInst>(instruction))
    if (const auto* member = dyn_cast<ConstantInt>(instruction.operands().end()[-1]))
      return isa<ExtractElementInst>(instruction)
                 ? gang.CreateExtractValue(operand(0), member->getZExtValue())
                 : gang.CreateInsertValue(operand(0), operand(1), member->getZExtValue());
  if (instruction.getType()->isVectorTy() ||
      any_of(instruction.operands(), [](Value* each) { return each->getType()->isVectorTy(); }))
    return nullptr;
  if (instruction.isIntDivRem())
    return widen_division(gang, cast<BinaryOperator>(instruction));
  if (auto* call = dyn_cast<CallInst>(&instruction))
    return widen_pure_call(gang, *call);
  if (auto* address = dyn_cast<GetElementPtrInst>(&instruction))
    return widen_address(gang, *address);
  if (const auto* extract = dyn_cast<ExtractValueInst>(&instruction))
    return gang.CreateExtractValue(operand(0), extract->getIndices());
  if (const auto* insert = dyn_cast<InsertValueInst>(&instruction))
    return gang.CreateInsertValue(operand(0), operand(1), insert->getIndices());
  if (isa<SelectInst>(instruction)) {
    Value& condition = *instruction.getOperand(0);
    if (gang.shapes().of(condition).is_uniform())
      return gang.CreateSelect(gang.base(condition), operand(1), operand(2));
    return gang.blend(operand(0), operand(1), operand(2));
  }
  // A gather takes signed 32-bit indices.
  if (isa<ZExtInst>(instruction) && instruction.hasNonNeg())
    return gang.CreateSExt(operand(0), gang.widen(instruction.getType()));
  if (!isa<UnaryOperator, BinaryOperator, CmpInst, CastInst, FreezeInst>(instruction))
    return nullptr;

  SmallVector<Value*> operands;
  for (const unsigned position : seq(instruction.getNumOperands()))
    operands.push_back(operand(position));
  Instruction* wide = emit_copy(gang, instruction, operands);
  wide->mutateType(gang.widen(instruction.getType()));
  wide->dropPoisonGeneratingAnnotations();
  return wide;
}

} // namespace heddle::cpu

#include "codegen/spirv/arithmetic.h"

#include "codegen/common/arithmetic.h"
#include "codegen/spirv/intrinsics.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/Transforms/Utils/IntegerDivision.h>

namespace heddle::spirv {

using namespace llvm;

namespace {

/// A quotient or root that is rounded to a double and then to a float is still correctly rounded.
void compute_as_double(Instruction& operation) {
  IRBuilder<> builder(&operation);
  const auto widen = [&](unsigned index) {
    return builder.CreateFPExt(operation.getOperand(index), builder.getDoubleTy());
  };
  Value* wide = isa<CallInst>(operation) ? builder.CreateUnaryIntrinsic(Intrinsic::sqrt, widen(0))
                                         : builder.CreateFDiv(widen(0), widen(1));
  ir::replace(operation, builder.CreateFPTrunc(wide, operation.getType()));
}

void expand_divisions(Function& kernel, const Abilities& abilities) {
  using namespace PatternMatch;
  codegen::guard_divisions(kernel);
  for (Instruction* instruction : ir::collect(kernel)) {
    Type* type = instruction->getType();
    if (instruction->isIntDivRem() && type->getIntegerBitWidth() > 64) {
      const bool is_remainder = instruction->getOpcode() == Instruction::URem ||
                                instruction->getOpcode() == Instruction::SRem;
      (is_remainder ? expandRemainder : expandDivision)(cast<BinaryOperator>(instruction));
    } else if (type->isFloatTy() && abilities.doubles && !abilities.exact_division &&
               match(instruction, m_CombineOr(m_FDiv(m_Value(), m_Value()), m_Sqrt(m_Value())))) {
      compute_as_double(*instruction);
    }
  }
}

/// SPIR-V cannot freeze a value, so nothing that leads to one may be poison.
void remove_freezes(Function& kernel) {
  SetVector<Instruction*> sources;
  for (FreezeInst* freeze : ir::collect<FreezeInst>(kernel))
    sources.insert(freeze);
  for (std::size_t next = 0; next < sources.size(); ++next) {
    sources[next]->dropPoisonGeneratingAnnotations();
    for (Value* operand : sources[next]->operands())
      if (auto* source = dyn_cast<Instruction>(operand))
        sources.insert(source);
  }
  for (FreezeInst* freeze : ir::collect<FreezeInst>(kernel))
    ir::replace(*freeze, freeze->getOperand(0));
}

Value* compute_on_bytes(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  Type* byte = builder.getInt8Ty();
  Value* first = instruction.getOperand(0);
  const auto low_bit = [&](Value* value) {
    return builder.CreateIsNotNull(builder.CreateAnd(value, 1));
  };
  if (instruction.getType()->isIntegerTy(1)) {
    if (isa<TruncInst>(instruction))
      return low_bit(first);
    if (isa<LoadInst>(instruction))
      return low_bit(builder.CreateLoad(byte, first, instruction.isVolatile()));
    if (isa<FPToUIInst, FPToSIInst>(instruction))
      return low_bit(builder.CreateFPToSI(first, byte));
  }
  if (!first->getType()->isIntegerTy(1) || instruction.isBitwiseLogicOp())
    return nullptr;
  const auto* compare = dyn_cast<ICmpInst>(&instruction);
  const auto widen = [&](unsigned index) {
    return builder.CreateIntCast(instruction.getOperand(index), byte,
                                 isa<SIToFPInst>(instruction) || (compare && compare->isSigned()));
  };
  if (compare)
    return builder.CreateICmp(compare->getPredicate(), widen(0), widen(1));
  if (const auto* binary = dyn_cast<BinaryOperator>(&instruction))
    return low_bit(builder.CreateBinOp(binary->getOpcode(), widen(0), widen(1)));
  if (isa<SIToFPInst, UIToFPInst>(instruction))
    return builder.CreateSIToFP(widen(0), instruction.getType());
  if (isa<StoreInst>(instruction))
    return builder.CreateStore(widen(0), instruction.getOperand(1), instruction.isVolatile());
  return nullptr;
}

} // namespace

void expand_arithmetic(Function& kernel, const Abilities& abilities) {
  expand_divisions(kernel, abilities);
  for (CallInst* call : ir::collect<CallInst>(kernel)) {
    if (ir::op_of(*call) != ir::Op::ReciprocalSqrt)
      continue;
    IRBuilder<> builder(call);
    Value* root = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, call->getArgOperand(0));
    ir::replace(*call, builder.CreateFDiv(ConstantFP::get(call->getType(), 1), root));
  }
  expand_intrinsics(kernel);
  remove_freezes(kernel);
}

void legalise_booleans(Function& kernel) {
  for (Instruction* instruction : ir::collect(kernel))
    if (instruction->getNumOperands() > 0)
      if (Value* replacement = compute_on_bytes(*instruction))
        ir::replace(*instruction, replacement);
}

} // namespace heddle::spirv

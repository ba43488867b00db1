#include "codegen/common/arithmetic.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/dim3.h"

#include <llvm/Analysis/ValueTracking.h>

namespace heddle::codegen {

using namespace llvm;
using ir::Op;

namespace {

void guard_division(BinaryOperator& division) {
  IRBuilder<> builder(&division);
  Type* type = division.getType();
  Value* divisor = builder.CreateFreeze(division.getOperand(1));
  Value* one = ConstantInt::get(type, 1);
  division.dropPoisonGeneratingFlags();
  if (division.getOpcode() == Instruction::UDiv || division.getOpcode() == Instruction::URem) {
    division.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, one));
    return;
  }
  // Dividing by -1 can overflow, so it is done by negating. The test is of the divisor alone, which
  // is often the same for all threads.
  Value* special = builder.CreateICmpULE(builder.CreateAdd(divisor, one), one);
  division.setOperand(1, builder.CreateSelect(special, one, divisor));
  if (division.getOpcode() == Instruction::SDiv)
    division.setOperand(0, builder.CreateSelect(special, builder.CreateNeg(division.getOperand(0)),
                                                division.getOperand(0)));
}

Value* shuffle_source(IRBuilderBase& builder, const CallInst& shuffle, Value* lane) {
  Value* operand = builder.CreateAnd(shuffle.getArgOperand(2), warp_size - 1);
  Value* within = builder.CreateAnd(
      builder.CreateSub(shuffle.getArgOperand(3), builder.getInt32(1)), warp_size - 1);
  Value* first = builder.CreateAnd(lane, builder.CreateNot(within));
  Value* last = builder.CreateOr(lane, within);
  const auto unless_past_last = [&](Value* source) {
    return builder.CreateSelect(builder.CreateICmpSLE(source, last), source, lane);
  };
  const std::optional<Op> op = ir::op_of(shuffle);
  if (op == Op::ShuffleIndex)
    return builder.CreateOr(first, builder.CreateAnd(operand, within));
  if (op == Op::ShuffleDown)
    return unless_past_last(builder.CreateAdd(lane, operand));
  if (op == Op::ShuffleXor)
    return unless_past_last(builder.CreateXor(lane, operand));
  Value* source = builder.CreateSub(lane, operand);
  return builder.CreateSelect(builder.CreateICmpSGE(source, first), source, lane);
}

bool computes_float(const Instruction& instruction) {
  if (!instruction.getType()->isFloatTy())
    return false;
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return isa<BinaryOperator, FPTruncInst>(instruction) || (callee && callee->isDeclaration());
}

void flush_result(Instruction& instruction) {
  IRBuilder<> builder(instruction.getNextNode());
  const auto uses = to_vector(make_pointer_range(instruction.uses()));
  constexpr std::uint32_t exponent = 0x7f80'0000;
  constexpr std::uint32_t sign = 0x8000'0000;
  Value* bits = builder.CreateBitCast(&instruction, builder.getInt32Ty());
  Value* is_tiny = builder.CreateIsNull(builder.CreateAnd(bits, exponent));
  Value* flushed = builder.CreateBitCast(
      builder.CreateSelect(is_tiny, builder.CreateAnd(bits, sign), bits), instruction.getType());
  for (Use* use : uses)
    use->set(flushed);
}

} // namespace

void guard_divisions(Function& function) {
  for (BinaryOperator* operation : ir::collect<BinaryOperator>(function))
    if (operation->isIntDivRem() && !isSafeToSpeculativelyExecuteWithVariableReplaced(operation))
      guard_division(*operation);
}

void compute_shuffle_sources(Module& module) {
  for (CallInst* call : ir::collect<CallInst>(module)) {
    if (const std::optional<Op> op = ir::op_of(*call); !op || !ir::is_shuffle(*op))
      continue;
    IRBuilder<> builder(call);
    Value* source = shuffle_source(builder, *call, ir::emit(builder, Op::LaneIndex));
    ir::replace(*call, ir::emit(builder, Op::ShuffleIndex,
                                {call->getArgOperand(0), call->getArgOperand(1), source,
                                 builder.getInt32(warp_size)}));
  }
}

void use_half_instructions(Module& module, bool has_arithmetic) {
  for (CallInst* call : ir::collect<CallInst>(module)) {
    IRBuilder<> builder(call);
    const StringRef name = call->getCalledOperand()->getName();
    const auto narrowed = [&](unsigned index) {
      return builder.CreateFPTrunc(call->getArgOperand(index), builder.getHalfTy());
    };
    if (name == "__heddle_half_to_float") {
      Value* bits = builder.CreateTrunc(call->getArgOperand(0), builder.getInt16Ty());
      ir::replace(*call, builder.CreateFPExt(builder.CreateBitCast(bits, builder.getHalfTy()),
                                             call->getType()));
    } else if (name == "__heddle_half_from_float") {
      ir::replace(*call,
                  builder.CreateZExt(builder.CreateBitCast(narrowed(0), builder.getInt16Ty()),
                                     call->getType()));
    } else if (name == "__heddle_odd_half_fused" && has_arithmetic) {
      ir::replace(*call,
                  builder.CreateFPExt(builder.CreateFMA(narrowed(0), narrowed(1), narrowed(2)),
                                      call->getType()));
    }
  }
}

void flush_subnormal_results(Module& module) {
  for (Instruction* instruction : ir::collect(module))
    if (ir::flushes_subnormals(*instruction->getFunction()) && computes_float(*instruction))
      flush_result(*instruction);
}

} // namespace heddle::codegen

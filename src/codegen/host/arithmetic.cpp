#include "codegen/host/arithmetic.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/dim3.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace heddle::host {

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

/// AVX-512's 14-bit estimate, which is the same at every width.
Value* estimate_reciprocal_sqrt(IRBuilderBase& builder, Value* value) {
  const auto* type = dyn_cast<FixedVectorType>(value->getType());
  const unsigned lanes = type ? type->getNumElements() : 1;
  const unsigned piece_lanes = std::clamp(lanes, 4u, 16u);
  const Intrinsic::ID id = piece_lanes == 16  ? Intrinsic::x86_avx512_rsqrt14_ps_512
                           : piece_lanes == 8 ? Intrinsic::x86_avx512_rsqrt14_ps_256
                                              : Intrinsic::x86_avx512_rsqrt14_ps_128;
  Value* all = builder.getIntN(std::max(piece_lanes, 8u), maxUIntN(std::max(piece_lanes, 8u)));
  SmallVector<Value*> pieces;
  for (unsigned first = 0; first < lanes; first += piece_lanes) {
    Value* piece =
        type ? builder.CreateShuffleVector(value, createSequentialMask(first, piece_lanes, 0))
             : builder.CreateVectorSplat(piece_lanes, value);
    pieces.push_back(builder.CreateIntrinsic(id, {}, {piece, piece, all}));
  }
  if (!type)
    return builder.CreateExtractElement(pieces.front(), std::uint64_t{0});
  return pieces.size() == 1 ? pieces.front() : concatenateVectors(builder, pieces);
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

} // namespace

void settle_contraction(Module& module, const Target& target) {
  for (Instruction* instruction : ir::collect(module)) {
    if (isa<FPMathOperator>(instruction))
      instruction->setHasAllowContract(false);
    auto* call = dyn_cast<IntrinsicInst>(instruction);
    if (!call || call->getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    IRBuilder<> builder(call);
    Value* left = call->getArgOperand(0);
    Value* right = call->getArgOperand(1);
    Value* addend = call->getArgOperand(2);
    ir::replace(*call, target.has_fma()
                           ? builder.CreateFMA(left, right, addend)
                           : builder.CreateFAdd(builder.CreateFMul(left, right), addend));
  }
}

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

Value* reciprocal_sqrt(IRBuilderBase& builder, Value* value, const Target& target) {
  Constant* one = ConstantFP::get(value->getType(), 1);
  if (target.vector_unit() != VectorUnit::Avx512)
    return builder.CreateFDiv(one, builder.CreateUnaryIntrinsic(Intrinsic::sqrt, value));

  // One Newton step. For zero and infinity the estimate is exact, and the residual is NaN.
  Value* estimate = estimate_reciprocal_sqrt(builder, value);
  Value* residual =
      builder.CreateFMA(builder.CreateFNeg(builder.CreateFMul(value, estimate)), estimate, one);
  Value* half = builder.CreateFMul(estimate, ConstantFP::get(value->getType(), 0.5));
  return builder.CreateSelect(builder.CreateFCmpORD(residual, residual),
                              builder.CreateFMA(half, residual, estimate), estimate);
}

void lower_reciprocal_sqrt(Module& module, const Target& target) {
  for (CallInst* call : ir::collect<CallInst>(module)) {
    IRBuilder<> builder(call);
    if (ir::op_of(*call) == Op::ReciprocalSqrt)
      ir::replace(*call, reciprocal_sqrt(builder, call->getArgOperand(0), target));
  }
}

} // namespace heddle::host

#include "codegen/host/arithmetic.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace heddle::host {

using namespace llvm;
using ir::Op;

namespace {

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
  return pieces.size() == 1
             ? builder.CreateShuffleVector(pieces.front(), createSequentialMask(0, lanes, 0))
             : concatenateVectors(builder, pieces);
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

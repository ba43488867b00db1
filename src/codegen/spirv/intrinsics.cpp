#include "codegen/spirv/intrinsics.h"

#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/IntrinsicInst.h>

#include <array>
#include <bit>
#include <cmath>

namespace heddle::spirv {

using namespace llvm;

namespace {

/// Expands one call of an intrinsic. What it emits may need expanding in turn.
class IntrinsicExpansion {
public:
  explicit IntrinsicExpansion(IntrinsicInst& call)
      : call_(call), builder_(&call), first_(call.getArgOperand(0)),
        second_(call.arg_size() > 1 ? call.getArgOperand(1) : nullptr), type_(first_->getType()),
        bits_(type_->getScalarSizeInBits()) {}

  /// Null if the intrinsic is not known.
  Value* run() {
    if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&call_))
      return builder_.CreateSelect(builder_.CreateICmp(extreme->getPredicate(), first_, second_),
                                   first_, second_);
    if (const auto* checked = dyn_cast<BinaryOpIntrinsic>(&call_))
      return check_range(*checked);
    if (const auto* order = dyn_cast<CmpIntrinsic>(&call_))
      return builder_.CreateSub(holds(order->getGTPredicate()), holds(order->getLTPredicate()));
    switch (call_.getIntrinsicID()) {
    case Intrinsic::abs:
      return builder_.CreateSelect(builder_.CreateIsNeg(first_), builder_.CreateNeg(first_),
                                   first_);
    case Intrinsic::fshl: return funnel(Instruction::Shl, first_, Instruction::LShr, second_);
    case Intrinsic::fshr: return funnel(Instruction::LShr, second_, Instruction::Shl, first_);
    case Intrinsic::bswap: return reverse(8);
    case Intrinsic::bitreverse: return reverse(1);
    case Intrinsic::ctpop:
    case Intrinsic::ctlz:
    case Intrinsic::cttz: return count_bits();
    case Intrinsic::fptosi_sat: return saturate(true);
    case Intrinsic::fptoui_sat: return saturate(false);
    case Intrinsic::is_fpclass: return classify();
    case Intrinsic::fmuladd: return builder_.CreateFMA(first_, second_, call_.getArgOperand(2));
    case Intrinsic::nearbyint:
    case Intrinsic::roundeven: return builder_.CreateUnaryIntrinsic(Intrinsic::rint, first_);
    case Intrinsic::minnum:
    case Intrinsic::minimumnum: return choose_number(CmpInst::FCMP_OLT, Instruction::Or);
    case Intrinsic::maxnum:
    case Intrinsic::maximumnum: return choose_number(CmpInst::FCMP_OGT, Instruction::And);
    default: return nullptr;
    }
  }

private:
  Value* number(std::uint64_t value) { return ConstantInt::get(type_, value); }
  Value* bits_of(Value* real) { return builder_.CreateBitCast(real, builder_.getIntNTy(bits_)); }
  Value* holds(CmpInst::Predicate predicate) {
    return builder_.CreateZExt(builder_.CreateICmp(predicate, first_, second_), call_.getType());
  }

  /// Arithmetic that reports overflow, or saturates.
  Value* check_range(const BinaryOpIntrinsic& checked) {
    const bool is_signed = checked.isSigned();
    const auto widen = [&](Value* value) {
      return builder_.CreateIntCast(value, builder_.getIntNTy(2 * bits_), is_signed);
    };
    Value* exact = builder_.CreateBinOp(checked.getBinaryOp(), widen(first_), widen(second_));
    Value* wrapped = builder_.CreateTrunc(exact, type_);
    Value* overflows = builder_.CreateICmpNE(widen(wrapped), exact);
    if (isa<WithOverflowInst>(checked))
      return builder_.CreateInsertValue(
          builder_.CreateInsertValue(PoisonValue::get(call_.getType()), wrapped, 0), overflows, 1);
    const APInt most = APSInt::getMaxValue(bits_, !is_signed);
    Value* limit = builder_.CreateSelect(builder_.CreateIsNeg(exact), builder_.getInt(~most),
                                         builder_.getInt(most));
    return builder_.CreateSelect(overflows, limit, wrapped);
  }

  Value* funnel(Instruction::BinaryOps onward, Value* kept, Instruction::BinaryOps back,
                Value* other) {
    Value* distance = call_.getArgOperand(2);
    distance = isPowerOf2_32(bits_) ? builder_.CreateAnd(distance, bits_ - 1)
                                    : builder_.CreateURem(distance, number(bits_));
    Value* entering = builder_.CreateBinOp(back, builder_.CreateBinOp(back, other, number(1)),
                                           builder_.CreateSub(number(bits_ - 1), distance));
    return builder_.CreateOr(builder_.CreateBinOp(onward, kept, distance), entering);
  }

  /// Reverses the order of the groups of `unit` bits.
  Value* reverse(unsigned unit) {
    const unsigned width = std::bit_ceil(bits_);
    Value* value = builder_.CreateZExt(first_, builder_.getIntNTy(width));
    for (; unit < width; unit *= 2) {
      const APInt low = APInt::getSplat(width, APInt::getLowBitsSet(2 * unit, unit));
      value = builder_.CreateOr(builder_.CreateShl(builder_.CreateAnd(value, low), unit),
                                builder_.CreateAnd(builder_.CreateLShr(value, unit), low));
    }
    return builder_.CreateTrunc(builder_.CreateLShr(value, width - bits_), type_);
  }

  /// Counts in words of 64 bits.
  Value* count_bits() {
    const Intrinsic::ID id = call_.getIntrinsicID();
    if (id == Intrinsic::cttz)
      return builder_.CreateUnaryIntrinsic(
          Intrinsic::ctpop,
          builder_.CreateAnd(builder_.CreateNot(first_), builder_.CreateSub(first_, number(1))));
    Value* total = builder_.getInt64(0);
    for (unsigned shift = 0; shift < bits_; shift += 64) {
      Value* word =
          builder_.CreateZExtOrTrunc(builder_.CreateLShr(first_, shift), builder_.getInt64Ty());
      if (id == Intrinsic::ctpop) {
        total = builder_.CreateAdd(total, builder_.CreateUnaryIntrinsic(id, word));
        continue;
      }
      Value* length =
          builder_.CreateSub(builder_.getInt64(shift + 64),
                             builder_.CreateBinaryIntrinsic(id, word, builder_.getFalse()));
      total = builder_.CreateSelect(builder_.CreateIsNull(word), total, length);
    }
    total = builder_.CreateZExtOrTrunc(total, type_);
    return id == Intrinsic::ctpop ? total : builder_.CreateSub(number(bits_), total);
  }

  Value* saturate(bool is_signed) {
    Type* integer = call_.getType();
    const unsigned width = integer->getIntegerBitWidth();
    const APInt most = APSInt::getMaxValue(width, !is_signed);
    const double beyond = std::ldexp(1.0, width - (is_signed ? 1 : 0));
    Value* too_high = builder_.CreateFCmpOGE(first_, ConstantFP::get(type_, beyond));
    Value* too_low =
        builder_.CreateFCmpOLE(first_, ConstantFP::get(type_, is_signed ? -beyond : 0));
    Value* fits = builder_.CreateAnd(builder_.CreateFCmpOEQ(first_, first_),
                                     builder_.CreateNot(builder_.CreateOr(too_high, too_low)));
    Value* converted = builder_.CreateCast(
        is_signed ? Instruction::FPToSI : Instruction::FPToUI,
        builder_.CreateSelect(fits, first_, ConstantFP::get(type_, 0)), integer);
    return builder_.CreateSelect(too_high, builder_.getInt(most),
                                 builder_.CreateSelect(too_low, builder_.getInt(~most), converted));
  }

  /// Each class is a range of bit patterns, with or without the sign.
  Value* classify() {
    const fltSemantics& format = type_->getFltSemantics();
    const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
    const APInt quiet = APFloat::getQNaN(format).bitcastToAPInt();
    const APInt normal = APFloat::getSmallestNormalized(format).bitcastToAPInt();
    const APInt sign = APInt::getSignMask(bits_);
    const std::array<std::pair<FPClassTest, APInt>, 7> starts{{{fcZero, APInt(bits_, 0)},
                                                               {fcSubnormal, APInt(bits_, 1)},
                                                               {fcNormal, normal},
                                                               {fcInf, infinity},
                                                               {fcSNan, infinity + 1},
                                                               {fcQNan, quiet},
                                                               {fcNone, sign}}};
    const std::uint64_t wanted = cast<ConstantInt>(second_)->getZExtValue();
    Value* result = builder_.getFalse();
    for (const bool negative : {false, true}) {
      for (auto [range, next] : zip(starts, drop_begin(starts))) {
        if (!(wanted & range.first & (fcNan | (negative ? fcNegative : fcPositive))))
          continue;
        const APInt start = negative ? range.second | sign : range.second;
        result = builder_.CreateOr(
            builder_.CreateICmpULT(builder_.CreateSub(bits_of(first_), builder_.getInt(start)),
                                   builder_.getInt(next.second - range.second)),
            result);
      }
    }
    return result;
  }

  /// Unlike OpenCL's fmin and fmax, CUDA's put -0 below +0.
  Value* choose_number(CmpInst::Predicate prefers, Instruction::BinaryOps merges_zeros) {
    Value* takes_first = builder_.CreateOr(builder_.CreateFCmp(prefers, first_, second_),
                                           builder_.CreateFCmpUNE(second_, second_));
    Value* merged = builder_.CreateBitCast(
        builder_.CreateBinOp(merges_zeros, bits_of(first_), bits_of(second_)), type_);
    return builder_.CreateSelect(builder_.CreateFCmpOEQ(first_, second_), merged,
                                 builder_.CreateSelect(takes_first, first_, second_));
  }

  IntrinsicInst& call_;
  IRBuilder<> builder_;
  Value* first_;
  Value* second_;
  Type* type_;
  unsigned bits_;
};

bool is_only_a_hint(const IntrinsicInst& call) {
  return call.getIntrinsicID() == Intrinsic::prefetch ||
         (call.getType()->isVoidTy() && call.isAssumeLikeIntrinsic());
}

bool expand_intrinsics_once(Function& kernel) {
  bool changed = false;
  for (IntrinsicInst* call : ir::collect<IntrinsicInst>(kernel)) {
    if (is_only_a_hint(*call)) {
      call->eraseFromParent();
    } else if (!call->arg_empty() && !is_native_intrinsic(*call)) {
      if (Value* expanded = IntrinsicExpansion(*call).run()) {
        ir::replace(*call, expanded);
        changed = true;
      }
    }
  }
  return changed;
}

} // namespace

bool is_native_intrinsic(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call)
    return false;
  using namespace Intrinsic;
  if (call->getType()->isIntegerTy(32) || call->getType()->isIntegerTy(64))
    return is_contained({ctpop, ctlz}, call->getIntrinsicID());
  return is_contained({Intrinsic::sqrt, Intrinsic::fabs, Intrinsic::fma, Intrinsic::floor,
                       Intrinsic::ceil, Intrinsic::trunc, Intrinsic::rint, Intrinsic::round,
                       Intrinsic::copysign},
                      call->getIntrinsicID());
}

void expand_intrinsics(Function& kernel) {
  while (expand_intrinsics_once(kernel)) {
  }
}

} // namespace heddle::spirv

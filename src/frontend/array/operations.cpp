#include "frontend/array/operations.h"

#include "ir/rewrite.h"
#include "support/error.h"

namespace heddle::fusion {

using namespace llvm;
using namespace arrays;
using enum Operation;

namespace {

/// The end of a C function's name.
const char* suffix_for(Type* type) { return type->isFloatTy() ? "f" : ""; }

class IntegerOperation {
public:
  IntegerOperation(IRBuilderBase& builder, Number left, Number right)
      : builder_(builder), is_signed_(is_signed_integer(left.type)), x_(left.real), y_(right.real) {
  }

  Value* emit(Operation operation) {
    switch (operation) {
    case Equal: return builder_.CreateICmpEQ(x_, y_);
    case NotEqual: return builder_.CreateICmpNE(x_, y_);
    case Less: return is_less(x_, y_);
    case LessEqual: return builder_.CreateNot(is_less(y_, x_));
    case Negate: return builder_.CreateNeg(x_);
    case Abs: return builder_.CreateSelect(is_negative(x_), builder_.CreateNeg(x_), x_);
    case Add: return builder_.CreateAdd(x_, y_);
    case Subtract: return builder_.CreateSub(x_, y_);
    case Multiply: return builder_.CreateMul(x_, y_);
    case FloorDivide: return divide().first;
    case Remainder: return divide().second;
    case Power: return power();
    case Minimum: return builder_.CreateSelect(is_less(x_, y_), x_, y_);
    case Maximum: return builder_.CreateSelect(is_less(x_, y_), y_, x_);
    case And: return builder_.CreateAnd(x_, y_);
    case Or: return builder_.CreateOr(x_, y_);
    case Xor: return builder_.CreateXor(x_, y_);
    case ShiftLeft: return shift(Instruction::Shl, constant(0));
    case ShiftRight:
      return shift(is_signed_ ? Instruction::AShr : Instruction::LShr,
                   builder_.CreateSExt(is_negative(x_), x_->getType()));
    case Random: return philox();
    default: HEDDLE_UNREACHABLE("this operation does not take integers");
    }
  }

private:
  Value* constant(std::int64_t value) const { return ConstantInt::getSigned(x_->getType(), value); }
  Value* is_less(Value* left, Value* right) {
    return builder_.CreateICmp(is_signed_ ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, left, right);
  }
  Value* is_negative(Value* value) { return is_less(value, constant(0)); }

  Value* shift(Instruction::BinaryOps how, Value* beyond) {
    Value* is_short = builder_.CreateICmpULT(y_, constant(x_->getType()->getIntegerBitWidth()));
    return builder_.CreateSelect(is_short, builder_.CreateBinOp(how, x_, y_), beyond);
  }

  /// Dividing by 0 gives 0 twice, and the least number divided by -1 wraps round.
  std::pair<Value*, Value*> divide() {
    Value* is_zero = builder_.CreateIsNull(y_);
    Value* is_trivial =
        is_signed_ ? builder_.CreateOr(is_zero, builder_.CreateICmpEQ(y_, constant(-1))) : is_zero;
    Value* divisor = builder_.CreateSelect(is_trivial, constant(1), y_);
    Value* quotient =
        builder_.CreateBinOp(is_signed_ ? Instruction::SDiv : Instruction::UDiv, x_, divisor);
    Value* rest = builder_.CreateSub(x_, builder_.CreateMul(quotient, divisor));
    Value* is_over = builder_.CreateAnd(builder_.CreateIsNotNull(rest),
                                        is_negative(builder_.CreateXor(rest, y_)));
    quotient = builder_.CreateSub(quotient, builder_.CreateZExt(is_over, x_->getType()));
    return {builder_.CreateSelect(is_trivial, builder_.CreateMul(x_, y_), quotient),
            builder_.CreateSelect(is_over, builder_.CreateAdd(rest, y_), rest)};
  }

  /// A negative power is truncated: it is 0 unless the base is 1 or -1.
  Value* power() {
    const unsigned bits = std::max(32U, x_->getType()->getIntegerBitWidth());
    Type* word = builder_.getIntNTy(bits);
    Value* result = builder_.CreateTrunc(
        ir::call_by_name(builder_, "__heddle_array_pow" + Twine(bits), word,
                         {builder_.CreateZExt(x_, word), builder_.CreateZExt(y_, word)}),
        x_->getType());
    Value* is_unit = builder_.CreateICmpEQ(emit(Abs), constant(1));
    return builder_.CreateSelect(builder_.CreateAnd(is_negative(y_), builder_.CreateNot(is_unit)),
                                 constant(0), result);
  }

  /// As in heddle/native/random.h, with x as the seed and y as the sequence.
  Value* philox() {
    const auto low = [&](Value* pair) { return builder_.CreateTrunc(pair, builder_.getInt32Ty()); };
    const auto high = [&](Value* pair) { return low(builder_.CreateLShr(pair, 32)); };
    const auto wide = [&](Value* word) { return builder_.CreateZExt(word, x_->getType()); };
    std::array<Value*, 4> words{builder_.getInt32(0), builder_.getInt32(0), low(y_), high(y_)};
    for (unsigned round = 0; round < 10; ++round) {
      Value* low_key = builder_.CreateAdd(low(x_), builder_.getInt32(round * 0x9e3779b9));
      Value* high_key = builder_.CreateAdd(high(x_), builder_.getInt32(round * 0xbb67ae85));
      Value* first = builder_.CreateMul(wide(words[0]), constant(0xd2511f53));
      Value* second = builder_.CreateMul(wide(words[2]), constant(0xcd9e8d57));
      words = {builder_.CreateXor(builder_.CreateXor(high(second), words[1]), low_key), low(second),
               builder_.CreateXor(builder_.CreateXor(high(first), words[3]), high_key), low(first)};
    }
    return builder_.CreateOr(builder_.CreateShl(wide(words[0]), 32), wide(words[1]));
  }

  IRBuilderBase& builder_;
  bool is_signed_;
  Value* x_;
  Value* y_;
};

/// `y` is null if the operation is unary.
Value* emit_on_reals(IRBuilderBase& builder, Operation operation, Value* x, Value* y) {
  const auto call = [&](const char* prefix) {
    return ir::call_by_name(builder, Twine(prefix) + name_of(operation) + suffix_for(x->getType()),
                            x->getType(), ArrayRef({x, y}).take_front(y ? 2 : 1));
  };
  const auto unless_nan = [&](Value* takes_x) {
    return builder.CreateSelect(builder.CreateOr(takes_x, builder.CreateFCmpUNO(x, x)), x, y);
  };
  switch (operation) {
  case Equal: return builder.CreateFCmpOEQ(x, y);
  case NotEqual: return builder.CreateFCmpUNE(x, y);
  case Less: return builder.CreateFCmpOLT(x, y);
  case LessEqual: return builder.CreateFCmpOLE(x, y);
  case Negate: return builder.CreateFNeg(x);
  case Abs: return builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  case Add: return builder.CreateFAdd(x, y);
  case Subtract: return builder.CreateFSub(x, y);
  case Multiply: return builder.CreateFMul(x, y);
  case Divide: return builder.CreateFDiv(x, y);
  case FloorDivide:
  case Remainder: return call("__heddle_array_");
  case Minimum: return unless_nan(builder.CreateFCmpOLT(x, y));
  case Maximum: return unless_nan(builder.CreateFCmpOGT(x, y));
  case Floor: return builder.CreateUnaryIntrinsic(Intrinsic::floor, x);
  case Ceil: return builder.CreateUnaryIntrinsic(Intrinsic::ceil, x);
  case Trunc: return builder.CreateUnaryIntrinsic(Intrinsic::trunc, x);
  case Round: return builder.CreateUnaryIntrinsic(Intrinsic::roundeven, x);
  case CopySign: return builder.CreateBinaryIntrinsic(Intrinsic::copysign, x, y);
  case Sqrt: return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, x);
  default: return call("");
  }
}

Number call_on_complex(IRBuilderBase& builder, Operation operation, ArrayRef<Number> operands) {
  const Numbers numbers(builder);
  const Dtype type = operands[0].type;
  BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  SmallVector<Value*> arguments{
      IRBuilder<>(&entry, entry.begin()).CreateAlloca(numbers.memory_type(type))};
  for (const Number& operand : operands)
    arguments.append({operand.real, operand.imaginary});
  ir::call_by_name(builder,
                   Twine("__heddle_complex_") + name_of(operation) +
                       suffix_for(numbers.part_type(type)),
                   builder.getVoidTy(), arguments);
  return numbers.load(type, arguments[0]);
}

Number emit_on_complex(IRBuilderBase& builder, Operation operation, Dtype result,
                       ArrayRef<Number> operands) {
  const Number z = operands[0];
  const auto on = [&](Value* Number::* part) {
    return emit_on_reals(builder, operation, z.*part,
                         operands.size() > 1 ? operands[1].*part : nullptr);
  };
  switch (operation) {
  case Real: return {result, z.real};
  case Imaginary: return {result, z.imaginary};
  case Abs: return {result, emit_on_reals(builder, Hypot, z.real, z.imaginary)};
  case Equal: return {result, builder.CreateAnd({on(&Number::real), on(&Number::imaginary)})};
  case NotEqual: return {result, builder.CreateOr({on(&Number::real), on(&Number::imaginary)})};
  case Negate:
  case Add:
  case Subtract:
  case Round: return {result, on(&Number::real), on(&Number::imaginary)};
  default: return call_on_complex(builder, operation, operands);
  }
}

/// Whether a result of 16 bits needs no rounding.
bool is_exact(Operation operation) {
  return is_contained({Negate, Abs, Minimum, Maximum, Floor, Ceil, Trunc, Round, CopySign},
                      operation);
}

} // namespace

Number emit_operation(IRBuilderBase& builder, Operation operation, Dtype result,
                      ArrayRef<Number> operands) {
  const Numbers numbers(builder);
  const Number x = operands[0];
  const Number y = operands.size() > 1 ? operands[1] : Number();
  switch (operation) {
  case Convert: return numbers.convert(x, result);
  case Reinterpret: return numbers.from_bits(result, numbers.bits_of(x));
  case Select: return numbers.select(x.real, y, operands[2]);
  case Complex: return {result, x.real, y.real};
  default: break;
  }
  if (is_complex(x.type))
    return emit_on_complex(builder, operation, result, operands);
  if (!is_floating(x.type))
    return {result, IntegerOperation(builder, x, y).emit(operation)};
  const Number number{result, emit_on_reals(builder, operation, x.real, y.real)};
  return is_exact(operation) ? number : numbers.round(number);
}

Number identity_of(IRBuilderBase& builder, Operation operation, Dtype type) {
  Type* part = Numbers(builder).part_type(type);
  const bool is_greatest = is_contained({Minimum, ArgMin, And}, operation);
  const bool is_least = is_contained({Maximum, ArgMax, Or}, operation);
  if (is_floating(type))
    return {type,
            is_greatest || is_least ? ConstantFP::getInfinity(part, is_least)
                                    : ConstantFP::get(part, operation == Multiply),
            is_complex(type) ? ConstantFP::getZero(part) : nullptr};
  const unsigned bits = part->getIntegerBitWidth();
  const APInt least = is_signed_integer(type) ? APInt::getSignedMinValue(bits) : APInt(bits, 0);
  return {type, builder.getInt(is_greatest ? ~least
                               : is_least  ? least
                                           : APInt(bits, operation == Multiply))};
}

} // namespace heddle::fusion

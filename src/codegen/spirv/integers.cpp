#include "codegen/spirv/retyping.h"

namespace heddle::spirv {

using namespace llvm;

namespace {

unsigned width_of(const Type* type) { return type->isIntegerTy() ? type->getIntegerBitWidth() : 0; }

/// Holds an integer of an odd width in the next usual one, with zeros above it.
class IntegerWidening final : public Retyping {
public:
  using Retyping::Retyping;

private:
  SmallVector<Type*, 2> piece_types(Type* type) const override {
    const unsigned width = width_of(type);
    const unsigned usual = std::max(8U, std::bit_ceil(width));
    if (width <= 1 || width == usual)
      return {};
    return {IntegerType::get(type->getContext(), usual)};
  }
  Type* widened(Type* type) const {
    return piece_types(type).empty() ? type : piece_types(type).front();
  }

  Pieces split_input(Value& input) override {
    return {builder_.CreateZExt(&input, widened(input.getType()))};
  }

  Value* extended(const Instruction& instruction, unsigned index, bool is_signed) {
    Value* value = operand(instruction, index).front();
    const unsigned spare =
        width_of(value->getType()) - width_of(instruction.getOperand(index)->getType());
    return is_signed && spare ? builder_.CreateAShr(builder_.CreateShl(value, spare), spare)
                              : value;
  }

  Value* compute(Instruction& instruction, Type* type) {
    const unsigned opcode = instruction.getOpcode();
    const auto* compare = dyn_cast<ICmpInst>(&instruction);
    const bool is_signed =
        (compare && compare->isSigned()) ||
        is_contained<unsigned>({Instruction::SDiv, Instruction::SRem, Instruction::AShr,
                                Instruction::SExt, Instruction::SIToFP},
                               opcode);
    Value* left = extended(instruction, 0, is_signed);
    if (compare)
      return builder_.CreateICmp(compare->getPredicate(), left,
                                 extended(instruction, 1, is_signed));
    if (auto* binary = dyn_cast<BinaryOperator>(&instruction))
      return builder_.CreateBinOp(binary->getOpcode(), left, extended(instruction, 1, is_signed));
    if (isa<TruncInst, ZExtInst, SExtInst>(instruction))
      return builder_.CreateIntCast(left, type, is_signed);
    if (auto* conversion = dyn_cast<CastInst>(&instruction))
      return builder_.CreateCast(conversion->getOpcode(), left, type);
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load)
      return nullptr;
    Value* value = Constant::getNullValue(type);
    for (unsigned byte = 0; byte < data_.getTypeStoreSize(load->getType()); ++byte)
      value = builder_.CreateOr(
          builder_.CreateShl(
              builder_.CreateZExt(load_piece(*load, builder_.getInt8Ty(), byte), type), 8 * byte),
          value);
    return value;
  }

  std::optional<Pieces> rewrite(Instruction& instruction) override {
    if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      for (unsigned byte = 0; byte < data_.getTypeStoreSize(store->getAccessType()); ++byte)
        store_piece(*store,
                    builder_.CreateTrunc(builder_.CreateLShr(operand(*store, 0).front(), 8 * byte),
                                         builder_.getInt8Ty()),
                    byte);
      return Pieces();
    }
    Type* narrow = instruction.getType();
    Type* wide = widened(narrow);
    Value* value = compute(instruction, wide);
    if (!value)
      return std::nullopt;
    if (wide == narrow)
      return Pieces{value};
    return Pieces{
        builder_.CreateAnd(value, APInt::getLowBitsSet(width_of(wide), width_of(narrow)))};
  }
};

/// Holds an integer of the given width as its low half and its high half.
class IntegerHalving final : public Retyping {
public:
  IntegerHalving(codegen::Kernel& kernel, unsigned width)
      : Retyping(kernel), bits_(width / 2), half_(builder_.getIntNTy(bits_)),
        zero_(ConstantInt::get(half_, 0)) {}

private:
  SmallVector<Type*, 2> piece_types(Type* type) const override {
    if (width_of(type) != 2 * bits_)
      return {};
    return {half_, half_};
  }

  Pieces split_input(Value& input) override {
    return {builder_.CreateTrunc(&input, half_),
            builder_.CreateTrunc(builder_.CreateLShr(&input, bits_), half_)};
  }

  Value* is_below(Value* left, Value* right) {
    return builder_.CreateZExt(builder_.CreateICmpULT(left, right), half_);
  }

  /// The high half of the product of two halves, from products of quarters.
  Value* multiply_high(Value* left, Value* right) {
    const auto low = [&](Value* value) {
      return builder_.CreateAnd(value, APInt::getLowBitsSet(bits_, bits_ / 2));
    };
    const auto high = [&](Value* value) { return builder_.CreateLShr(value, bits_ / 2); };
    const auto product_plus = [&](Value* first, Value* second, Value* addend) {
      return builder_.CreateAdd(builder_.CreateMul(first, second), addend);
    };
    Value* upper =
        product_plus(high(left), low(right), high(product_plus(low(left), low(right), zero_)));
    Value* lower = product_plus(low(left), high(right), low(upper));
    return product_plus(high(left), high(right), builder_.CreateAdd(high(upper), high(lower)));
  }

  Pieces shift(Instruction::BinaryOps opcode, Pieces value, Value* distance) {
    const bool is_left = opcode == Instruction::Shl;
    // Bits leave one half, the giver, for the other.
    Value* giver = value[is_left ? 0 : 1];
    Value* taker = value[is_left ? 1 : 0];
    const auto onward = is_left ? Instruction::Shl : Instruction::LShr;
    const auto back = is_left ? Instruction::LShr : Instruction::Shl;
    Value* within = builder_.CreateAnd(distance, bits_ - 1);
    Value* given =
        builder_.CreateBinOp(back, builder_.CreateBinOp(back, giver, ConstantInt::get(half_, 1)),
                             builder_.CreateXor(within, bits_ - 1));
    Value* shifted_taker = builder_.CreateOr(builder_.CreateBinOp(onward, taker, within), given);
    Value* shifted_giver = builder_.CreateBinOp(opcode, giver, within);
    Value* filler = opcode == Instruction::AShr ? builder_.CreateAShr(giver, bits_ - 1) : zero_;
    Value* is_far = builder_.CreateIsNotNull(builder_.CreateAnd(distance, bits_));
    value[is_left ? 0 : 1] = builder_.CreateSelect(is_far, filler, shifted_giver);
    value[is_left ? 1 : 0] = builder_.CreateSelect(is_far, shifted_giver, shifted_taker);
    return value;
  }

  std::optional<Pieces> compute(Instruction::BinaryOps opcode, const Pieces& left,
                                const Pieces& right) {
    if (Instruction::isShift(opcode))
      return shift(opcode, left, right[0]);
    Value* low = builder_.CreateBinOp(opcode, left[0], right[0]);
    if (opcode == Instruction::Mul) {
      Value* cross = builder_.CreateAdd(builder_.CreateMul(left[0], right[1]),
                                        builder_.CreateMul(left[1], right[0]));
      return Pieces{low, builder_.CreateAdd(cross, multiply_high(left[0], right[0]))};
    }
    Value* high = builder_.CreateBinOp(opcode, left[1], right[1]);
    if (opcode == Instruction::Add)
      return Pieces{low, builder_.CreateAdd(high, is_below(low, left[0]))};
    if (opcode == Instruction::Sub)
      return Pieces{low, builder_.CreateSub(high, is_below(left[0], right[0]))};
    return Instruction::isBitwiseLogicOp(opcode) ? std::optional(Pieces{low, high}) : std::nullopt;
  }

  std::optional<Pieces> rewrite(Instruction& instruction) override {
    const Pieces first = operand(instruction, 0);
    if (auto* binary = dyn_cast<BinaryOperator>(&instruction))
      return compute(binary->getOpcode(), first, operand(instruction, 1));
    if (auto* compare = dyn_cast<ICmpInst>(&instruction)) {
      const Pieces second = operand(instruction, 1);
      Value* by_low = builder_.CreateICmp(compare->getUnsignedPredicate(), first[0], second[0]);
      Value* by_high = builder_.CreateICmp(compare->getPredicate(), first[1], second[1]);
      return Pieces{
          builder_.CreateSelect(builder_.CreateICmpEQ(first[1], second[1]), by_low, by_high)};
    }
    if (isa<TruncInst>(instruction))
      return Pieces{builder_.CreateTrunc(first[0], instruction.getType())};
    if (isa<ZExtInst, SExtInst>(instruction)) {
      const bool is_signed = isa<SExtInst>(instruction);
      Value* low = builder_.CreateIntCast(first[0], half_, is_signed);
      return Pieces{low, is_signed ? builder_.CreateAShr(low, bits_ - 1) : zero_};
    }
    if (auto* load = dyn_cast<LoadInst>(&instruction))
      return Pieces{load_piece(*load, half_, 0), load_piece(*load, half_, bits_ / 8)};
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (!store)
      return std::nullopt;
    store_piece(*store, first[0], 0);
    store_piece(*store, first[1], bits_ / 8);
    return Pieces();
  }

  unsigned bits_; ///< In a half.
  Type* half_;
  Value* zero_;
};

} // namespace

Status legalise_integers(codegen::Kernel& kernel) {
  HEDDLE_TRY(IntegerWidening(kernel).run());
  unsigned widest = 0;
  for (const Instruction& instruction : instructions(kernel.function()))
    for (const Value* operand : instruction.operand_values())
      widest = std::max({widest, width_of(instruction.getType()), width_of(operand->getType())});
  for (unsigned width = widest; width > 64; width /= 2)
    HEDDLE_TRY(IntegerHalving(kernel, width).run());
  return {};
}

} // namespace heddle::spirv

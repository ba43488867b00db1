#include "codegen/spirv/retyping.h"

#include <llvm/IR/IntrinsicInst.h>

namespace heddle::spirv {

using namespace llvm;

namespace {

class HalvesAsBits final : public Retyping {
public:
  using Retyping::Retyping;

private:
  SmallVector<Type*, 2> piece_types(Type* type) const override {
    if (!type->isHalfTy())
      return {};
    return {Type::getInt16Ty(type->getContext())};
  }

  Pieces split_input(Value& input) override {
    return {builder_.CreateBitCast(&input, builder_.getInt16Ty())};
  }

  std::optional<Pieces> rewrite(Instruction& instruction) override {
    constexpr std::uint16_t sign = 0x8000;
    constexpr std::uint16_t magnitude = sign - 1;
    Value* first = operand(instruction, 0)[0];
    if (auto* load = dyn_cast<LoadInst>(&instruction))
      return Pieces{load_piece(*load, builder_.getInt16Ty(), 0)};
    if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      store_piece(*store, first, 0);
      return Pieces();
    }
    if (isa<BitCastInst>(instruction))
      return Pieces{first};

    // The optimiser recognises work on the sign bit as these.
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (instruction.getOpcode() == Instruction::FNeg)
      return Pieces{builder_.CreateXor(first, sign)};
    if (call && call->getIntrinsicID() == Intrinsic::fabs)
      return Pieces{builder_.CreateAnd(first, magnitude)};
    if (call && call->getIntrinsicID() == Intrinsic::copysign)
      return Pieces{builder_.CreateOr(builder_.CreateAnd(first, magnitude),
                                      builder_.CreateAnd(operand(instruction, 1)[0], sign))};
    return std::nullopt;
  }
};

} // namespace

Status hold_halves_as_bits(codegen::Kernel& kernel) { return HalvesAsBits(kernel).run(); }

} // namespace heddle::spirv

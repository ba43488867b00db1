#include "codegen/cpu/likely_stride.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

class StrideGuesser {
public:
  using Guess = std::optional<std::int64_t>;

  explicit StrideGuesser(const Shapes& shapes) : shapes_(shapes) {}

  Guess guess(const Value* value) {
    if (const Shape shape = shapes_.of(*value); !shape.is_varying())
      return shape.stride;
    // A loop's phi meets itself, and counts as flat until its other inputs say otherwise.
    constexpr unsigned most_visited = 256;
    if (const auto [known, is_new] = guesses_.try_emplace(value, 0); !is_new)
      return known->second;
    const Guess result =
        guesses_.size() > most_visited ? std::nullopt : derive(*cast<Instruction>(value));
    return guesses_[value] = result;
  }

private:
  static Guess combine(Guess sum, Guess term, std::uint64_t factor) {
    if (!sum || !term)
      return std::nullopt;
    return static_cast<std::int64_t>(*sum + (*term * factor));
  }

  /// For a choice among values: the stride of those that have one.
  template <class Range> Guess either(Range&& choices) {
    std::int64_t stride = 0;
    for (const Value* choice : choices) {
      const Guess found = guess(choice);
      if (!found || (*found != 0 && stride != 0 && *found != stride))
        return std::nullopt;
      stride = *found != 0 ? *found : stride;
    }
    return stride;
  }

  /// For x / period and x % period. Most gangs lie within one period, unless it is short.
  Guess periodic(const Instruction& instruction, std::uint64_t period, bool is_remainder) {
    const Guess stride = guess(instruction.getOperand(0));
    if (!stride || guess(instruction.getOperand(1)) != 0 ||
        AbsoluteValue(*stride) * shapes_.layout().columns > period)
      return std::nullopt;
    return is_remainder ? *stride : 0;
  }

  Guess derive(const Instruction& instruction) {
    constexpr std::uint64_t usual_period = 256;
    const auto operand = [&](unsigned position) { return guess(instruction.getOperand(position)); };
    const auto* constant =
        instruction.isBinaryOp() ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
    const std::uint64_t literal =
        constant ? constant->getValue().sextOrTrunc(64).getZExtValue() : 0;
    const std::uint64_t power = std::uint64_t{1} << (literal & 63);

    switch (instruction.getOpcode()) {
    case Instruction::Or:
      if (!cast<PossiblyDisjointInst>(instruction).isDisjoint())
        break;
      [[fallthrough]];
    case Instruction::Add: return combine(operand(0), operand(1), 1);
    case Instruction::Sub: return combine(operand(0), operand(1), -1);
    case Instruction::Xor: // As in butterflies, where most distances are whole gangs.
      if (constant && literal % shapes_.layout().columns != 0)
        break;
      return either(instruction.operands());
    case Instruction::Mul:
    case Instruction::Shl:
      if (!constant)
        break;
      return combine(0, operand(0), instruction.isShift() ? power : literal);
    case Instruction::UDiv:
    case Instruction::SDiv: return periodic(instruction, constant ? literal : usual_period, false);
    case Instruction::URem:
    case Instruction::SRem: return periodic(instruction, constant ? literal : usual_period, true);
    case Instruction::LShr:
    case Instruction::AShr: return periodic(instruction, constant ? power : usual_period, false);
    case Instruction::And:
      if (!constant || literal % 2 == 1)
        return periodic(instruction, constant ? (literal ^ (literal + 1)) / 2 + 1 : usual_period,
                        true);
      return periodic(instruction, literal & -literal, false);
    case Instruction::Trunc:
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Freeze:
    case Instruction::AddrSpaceCast: return operand(0);
    case Instruction::Select: return either(drop_begin(instruction.operands()));
    case Instruction::PHI: return either(instruction.operands());
    case Instruction::GetElementPtr: return derive_address(instruction);
    default: break;
    }
    if (const auto* clamp = dyn_cast<MinMaxIntrinsic>(&instruction))
      return either(clamp->args());
    if (isa<BinaryOperator, LoadInst>(instruction) && either(instruction.operands()) == 0)
      return 0;
    return std::nullopt;
  }

  Guess derive_address(const Instruction& address) {
    Guess stride = guess(address.getOperand(0));
    for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step)
      if (step.isSequential())
        stride = combine(stride, guess(step.getOperand()),
                         step.getSequentialElementStride(address.getDataLayout()));
    return stride;
  }

  const Shapes& shapes_;
  DenseMap<const Value*, Guess> guesses_;
};

} // namespace

std::optional<std::int64_t> likely_stride(const Value& value, const Shapes& shapes) {
  return StrideGuesser(shapes).guess(&value);
}

} // namespace heddle::cpu

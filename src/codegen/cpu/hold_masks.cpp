#include "codegen/cpu/registers.h"

#include "ir/rewrite.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::cpu {

using namespace llvm;

void hold_masks_as_integers(Function& function, unsigned lanes) {
  IRBuilder<> builder(function.getContext());
  Type* mask_type = FixedVectorType::get(builder.getInt1Ty(), lanes);
  Type* held_type = FixedVectorType::get(builder.getInt32Ty(), lanes);
  DenseMap<Value*, Value*> held;
  const auto integers = [&](Value* mask) {
    return isa<Constant>(mask) ? builder.CreateSExt(mask, held_type) : held.at(mask);
  };
  // Null unless `instruction` is logic on masks, which can be done on the integers.
  const auto logic_on_integers = [&](Instruction& instruction) -> Value* {
    const auto operand = [&](unsigned position) {
      return integers(instruction.getOperand(position));
    };
    if (isa<PHINode>(instruction))
      return builder.CreatePHI(held_type, 0);
    if (isa<FreezeInst>(instruction))
      return builder.CreateFreeze(operand(0));
    if (instruction.isBitwiseLogicOp())
      return builder.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(), operand(0),
                                 operand(1));
    if (!isa<SelectInst>(instruction))
      return nullptr;
    if (instruction.getOperand(0)->getType() != mask_type)
      return builder.CreateSelect(instruction.getOperand(0), operand(1), operand(2));
    return builder.CreateOr(
        builder.CreateAnd(operand(0), builder.CreateFreeze(operand(1))),
        builder.CreateAnd(builder.CreateNot(operand(0)), builder.CreateFreeze(operand(2))));
  };

  std::vector<Instruction*> replaced;
  for (Instruction* instruction : ir::in_dominance_order(function)) {
    builder.SetInsertPoint(instruction);
    const bool is_mask = instruction->getType() == mask_type;
    if (Value* result = is_mask ? logic_on_integers(*instruction) : nullptr) {
      held[instruction] = result;
      replaced.push_back(instruction);
      continue;
    }
    for (Use& operand : instruction->operands())
      if (Value* mask = held.lookup(operand))
        operand.set(builder.CreateIsNeg(mask));
    if (is_mask) {
      builder.SetInsertPoint(instruction->getNextNode());
      held[instruction] = builder.CreateSExt(instruction, held_type);
    }
  }
  for (Instruction* instruction : replaced)
    if (auto* phi = dyn_cast<PHINode>(instruction))
      for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        builder.SetInsertPoint(block->getTerminator());
        cast<PHINode>(held.at(phi))->addIncoming(integers(value), block);
      }
  ir::erase_all(replaced);
}

} // namespace heddle::cpu

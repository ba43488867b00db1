#include "codegen/spirv/retyping.h"

#include "codegen/gpu/lowering.h"
#include "ir/rewrite.h"

namespace heddle::spirv {

using namespace llvm;

Status Retyping::run() {
  SmallVector<Instruction*> old;
  for (Instruction* instruction : ir::in_dominance_order(kernel_.function())) {
    auto* call = dyn_cast<CallInst>(instruction);
    if (is_retyped(instruction) || any_of(call ? call->args() : instruction->operands(),
                                          [&](Value* operand) { return is_retyped(operand); }))
      old.push_back(instruction);
  }

  for (Instruction* instruction : old) {
    builder_.SetInsertPoint(instruction);
    std::optional<Pieces> result = rewrite_any(*instruction);
    if (!result)
      return gpu::not_supported(kernel_, *instruction, describe_operation(*instruction));
    if (is_retyped(instruction))
      pieces_[instruction] = *std::move(result);
    else if (!instruction->use_empty())
      instruction->replaceAllUsesWith(result->front());
  }
  for (Instruction* instruction : old)
    if (auto* phi = dyn_cast<PHINode>(instruction))
      for (auto [block, value] : zip(phi->blocks(), phi->incoming_values()))
        for (auto [merged, piece] : zip_equal(pieces(phi), pieces(value)))
          cast<PHINode>(merged)->addIncoming(piece, block);

  for (Instruction* instruction : old)
    instruction->dropAllReferences();
  for (Instruction* instruction : old)
    instruction->eraseFromParent();
  return {};
}

std::optional<Retyping::Pieces> Retyping::rewrite_any(Instruction& instruction) {
  Pieces result;
  if (isa<PHINode>(instruction))
    for (Type* type : piece_types(instruction.getType()))
      result.push_back(builder_.CreatePHI(type, instruction.getNumOperands()));
  else if (isa<SelectInst>(instruction))
    for (auto [yes, no] : zip(operand(instruction, 1), operand(instruction, 2)))
      result.push_back(builder_.CreateSelect(instruction.getOperand(0), yes, no));
  else
    return rewrite(instruction);
  return result;
}

Retyping::Pieces Retyping::pieces(Value* value) {
  if (!is_retyped(value))
    return {value};
  return isa<Instruction>(value) ? pieces_.at(value) : split_input(*value);
}

Value* Retyping::address_within(Value* start, std::uint64_t offset) {
  return offset ? builder_.CreatePtrAdd(start, builder_.getInt64(offset)) : start;
}

Value* Retyping::load_piece(LoadInst& whole, Type* type, std::uint64_t offset) {
  return builder_.CreateAlignedLoad(type, address_within(whole.getPointerOperand(), offset),
                                    commonAlignment(whole.getAlign(), offset), whole.isVolatile());
}

void Retyping::store_piece(StoreInst& whole, Value* piece, std::uint64_t offset) {
  builder_.CreateAlignedStore(piece, address_within(whole.getPointerOperand(), offset),
                              commonAlignment(whole.getAlign(), offset), whole.isVolatile());
}

std::string describe_operation(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    return fmt::format("the operation '{}'", call->getCalledOperand()->getName().str());
  std::string type;
  raw_string_ostream(type) << *(instruction.getNumOperands() ? instruction.getOperand(0)->getType()
                                                             : instruction.getType());
  return fmt::format("the operation '{}' on '{}'", instruction.getOpcodeName(), type);
}

} // namespace heddle::spirv

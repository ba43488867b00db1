#include "codegen/host/subnormals.h"

#include "ir/dialect.h"
#include "ir/queries.h"

#include <llvm/IR/IntrinsicInst.h>

namespace heddle::host {

using namespace llvm;

namespace {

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

bool apply_subnormal_flushing(Module& module) {
  const SmallVector<Instruction*> all = ir::collect(module);
  const auto is_flushing = [](const Instruction* instruction) {
    return ir::flushes_subnormals(*instruction->getFunction());
  };
  const auto uses_double = [](const Instruction* instruction) {
    return instruction->getType()->isDoubleTy();
  };
  if (all_of(all, is_flushing) && none_of(all, uses_double))
    return true;
  for (Instruction* instruction : all)
    if (is_flushing(instruction) && computes_float(*instruction))
      flush_result(*instruction);
  return false;
}

} // namespace heddle::host

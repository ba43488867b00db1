#include "codegen/cpu/widen.h"

#include "codegen/cpu/advice.h"
#include "ir/dialect.h"
#include "ir/queries.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

Parts widen_to_parts(GangBuilder& gang, Instruction& instruction) {
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    return widen_load(gang, *load);
  if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    widen_store(gang, *store);
    return {};
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return {widen_atomic(gang, instruction)};
  if (ir::is_warp_operation(instruction))
    return {widen_warp_operation(gang, cast<CallInst>(instruction))};
  if (ir::op_of(instruction) == ir::Op::Probe)
    return {widen_probe(gang, cast<CallInst>(instruction))};
  if (isa<FenceInst>(instruction))
    return {emit_copy(gang, instruction, {})};

  const bool is_pure = !instruction.mayReadOrWriteMemory() && !instruction.getType()->isVoidTy();
  if (gang.width() == 1 || (is_pure && !gang.shapes().of(instruction).is_varying()))
    return widen_bases(gang, instruction);
  if (Value* wide = is_pure ? widen_arithmetic(gang, instruction) : nullptr)
    return {wide};

  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (callee && !callee->hasFnAttribute(Attribute::Cold))
    gang.kernel().remark(instruction,
                         fmt::format("'{}' is called lane by lane", ir::source_name(*callee)),
                         callee->isDeclaration() ? "" : advice::call_by_lanes);
  else if (!call)
    gang.kernel().remark(instruction,
                         fmt::format("'{}' runs lane by lane", instruction.getOpcodeName()),
                         advice::operation_by_lanes);
  return {widen_lane_by_lane(gang, instruction)};
}

} // namespace

void widen(GangBuilder& gang, Instruction& instruction) {
  gang.define(instruction, widen_to_parts(gang, instruction));
}

Instruction* emit_copy(GangBuilder& gang, const Instruction& instruction,
                       ArrayRef<Value*> operands) {
  Instruction* copy = instruction.clone();
  for (const auto [position, operand] : enumerate(operands))
    copy->setOperand(position, operand);
  copy->dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load, LLVMContext::MD_range});
  return gang.Insert(copy, instruction.getName());
}

Value* widen_lane_by_lane(GangBuilder& gang, Instruction& instruction) {
  return gang.for_each_lane(
      SmallVector<Value*>(instruction.operands()), instruction.getType(),
      [&](ArrayRef<Value*> operands) { return emit_copy(gang, instruction, operands); });
}

} // namespace heddle::cpu

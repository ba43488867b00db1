#include "codegen/check/quiet_reads.h"

#include "ir/dialect.h"
#include "ir/queries.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace heddle::check {
namespace {

bool is_shared_variable(const Value& base) {
  const auto* variable = dyn_cast<GlobalVariable>(&base);
  return variable && ir::is_in(*variable, ir::Space::Shared);
}

bool hides_accesses(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && !call->getCalledFunction()->isDeclaration() && !call->doesNotAccessMemory();
}

/// What a thread may run from `first` until it reaches a barrier.
SmallVector<Instruction*> interval_from(Instruction& first) {
  SmallVector<Instruction*> interval;
  SetVector<Instruction*> starts;
  starts.insert(&first);
  for (std::size_t next = 0; next < starts.size(); ++next)
    for (Instruction* each = starts[next]; each && !ir::is_barrier(*each);
         each = each->getNextNode()) {
      interval.push_back(each);
      if (each->isTerminator())
        for (BasicBlock* successor : successors(each))
          starts.insert(&successor->front());
    }
  return interval;
}

Value* start_of_allocation(IRBuilderBase& builder, Value* pointer) {
  return builder.CreateTrunc(ir::emit(builder, ir::Op::Bounds, pointer), pointer->getType());
}

} // namespace

QuietReads::QuietReads(Function& function, Origins& origins)
    : function_(function), origins_(origins),
      is_whole_kernel_(ir::is_kernel(function) && none_of(instructions(function), hides_accesses)) {
  if (!is_whole_kernel_)
    return;
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  shared_is_sound_ = builder.CreateAlloca(builder.getInt32Ty());
  prologue_end_ = builder.CreateStore(builder.getInt32(0), shared_is_sound_);
  find_targets();
  find_exposed_reads();
}

void QuietReads::find_targets() {
  SetVector<Value*> bases;
  for (Instruction& instruction : instructions(function_))
    if (const std::optional<Access> access = Access::of(instruction); access && access->stored)
      bases.insert(origins_.base_of(*access->address));
  written_bases_.insert_range(bases);

  SmallVector<Value*> targets;
  for (Value* base : bases) {
    if (is_private(*base) || is_shared_variable(*base))
      continue;
    Value* pointer = launch_constant(base);
    if (!pointer)
      return;
    IRBuilder<> builder(prologue_end_);
    targets.push_back(start_of_allocation(builder, pointer));
  }
  targets_ = std::move(targets);
}

void QuietReads::find_exposed_reads() {
  const auto may_write_shared = [&](Instruction* instruction) {
    const std::optional<Access> access = Access::of(*instruction);
    if (!access || !access->stored)
      return false;
    const Value& base = *origins_.base_of(*access->address);
    return is_shared_variable(base) || (!targets_ && !is_private(base));
  };
  for (Instruction& instruction : instructions(function_))
    if (&instruction == prologue_end_ || ir::is_barrier(instruction))
      if (const SmallVector<Instruction*> interval = interval_from(*instruction.getNextNode());
          any_of(interval, may_write_shared))
        exposed_.insert_range(interval);
}

Value* QuietReads::launch_constant(Value* base) {
  IRBuilder<> builder(prologue_end_);
  if (isa<Argument, GlobalVariable>(base))
    return builder.CreatePtrToInt(base, builder.getInt64Ty());

  // A member of a struct that was passed by value.
  auto* load = dyn_cast<LoadInst>(base);
  if (!load)
    return nullptr;
  APInt offset(64, 0);
  Value* record = load->getPointerOperand()->stripAndAccumulateConstantOffsets(
      function_.getDataLayout(), offset, true);
  if (!isa<Argument>(record) || !is_private(*record) || written_bases_.contains(record))
    return nullptr;
  return builder.CreateAlignedLoad(
      builder.getInt64Ty(), builder.CreatePtrAdd(record, builder.getInt(offset)), load->getAlign());
}

Value* QuietReads::test_allocation(Value* pointer) {
  IRBuilder<> builder(prologue_end_);
  Value* is_quiet = builder.CreateIsNotNull(ir::emit(builder, ir::Op::IsSettled, pointer));
  Value* start = start_of_allocation(builder, pointer);
  for (Value* target : *targets_)
    is_quiet = builder.CreateAnd(is_quiet, builder.CreateICmpNE(start, target));
  return is_quiet;
}

Value* QuietReads::test(IRBuilderBase& builder, Instruction& load) {
  if (!is_whole_kernel_)
    return nullptr;
  Value* base = origins_.base_of(getLoadStorePointerOperand(&load));
  if (is_shared_variable(*base))
    return exposed_.contains(&load) ? nullptr
                                    : builder.CreateIsNotNull(builder.CreateLoad(
                                          builder.getInt32Ty(), shared_is_sound_));
  if (!targets_ || written_bases_.contains(base))
    return nullptr;
  const auto [known, is_new] = tests_.try_emplace(base);
  if (Value* pointer = is_new ? launch_constant(base) : nullptr)
    known->second = test_allocation(pointer);
  return known->second;
}

void QuietReads::note_barrier(IRBuilderBase& builder, Value* is_sound) {
  if (is_whole_kernel_)
    builder.CreateStore(is_sound, shared_is_sound_);
}

} // namespace heddle::check

#include "codegen/cpu/memory_space.h"

#include "codegen/cpu/gang.h"
#include "codegen/host/context.h"
#include "ir/rewrite.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

MemorySpace space_of_object(const Value& object) {
  if (const auto* parameter = dyn_cast<Argument>(&object))
    return parameter->getArgNo() == host::SharedParameter ? MemorySpace::Shared
                                                          : MemorySpace::Arguments;
  if (isa<AllocaInst>(object) || marker_of(object) == Marker::Scratch)
    return MemorySpace::Private;
  // The host can pass only pointers to global memory.
  if (isa<GlobalVariable>(object) || is_invariant_load(object))
    return MemorySpace::Global;
  return MemorySpace::Unknown;
}

} // namespace

MemorySpace space_of(const Value& address) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(&address, objects, nullptr, /*MaxLookup=*/0);
  const auto spaces = map_range(objects, [](const Value* each) { return space_of_object(*each); });
  return !objects.empty() && all_equal(spaces) ? *spaces.begin() : MemorySpace::Unknown;
}

const Value* accessed_address(const Instruction& instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return instruction.getOperand(0);
  return getLoadStorePointerOperand(&instruction);
}

bool is_invariant_load(const Value& value) {
  const auto* load = dyn_cast<LoadInst>(&value);
  return load && load->hasMetadata(LLVMContext::MD_invariant_load);
}

void apply_memory_spaces(Function& kernel) {
  for (Instruction& instruction : instructions(kernel)) {
    const Value* address = accessed_address(instruction);
    const MemorySpace space = address ? space_of(*address) : MemorySpace::Unknown;
    if (space == MemorySpace::Arguments && isa<LoadInst>(instruction))
      ir::mark_invariant(instruction);
    else if (space == MemorySpace::Shared && instruction.isAtomic())
      setAtomicSyncScopeID(&instruction, SyncScope::SingleThread);
  }
}

} // namespace heddle::cpu

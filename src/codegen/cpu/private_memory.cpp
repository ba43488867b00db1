#include "codegen/cpu/private_memory.h"

#include "ir/queries.h"
#include "ir/rewrite.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

/// Every load and store of a variable, and the size of the largest.
struct VisibleAccesses {
  SmallVector<Use*> addresses;
  Align granule;
};

std::uint64_t access_bytes(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// Empty if the variable's address escapes, or if an access might straddle two granules.
std::optional<VisibleAccesses> find_accesses(AllocaInst& variable) {
  VisibleAccesses accesses;
  SetVector<Value*> derived;
  SetVector<Instruction*> combinations;
  derived.insert(&variable);
  for (std::size_t next = 0; next < derived.size(); ++next) {
    for (Use& use : derived[next]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<PHINode, SelectInst, ICmpInst>(user))
        combinations.insert(user);
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) {
        derived.insert(user);
      } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        const std::uint64_t bytes = access_bytes(*user);
        if (!isPowerOf2_64(bytes) || getLoadStoreAlignment(user).value() < bytes)
          return std::nullopt;
        accesses.addresses.push_back(&use);
        accesses.granule = std::max(accesses.granule, Align(bytes));
      } else if (!isa<ICmpInst>(user)) {
        return std::nullopt;
      }
    }
  }
  for (Instruction* combination : combinations)
    for (Value* operand : combination->operands())
      if (operand->getType()->isPointerTy() && !derived.contains(operand))
        return std::nullopt;
  return accesses;
}

/// Pointers into the variable go on counting bytes of one thread's copy, from `origin`. Each access
/// translates its pointer.
void interleave(const VisibleAccesses& accesses, Value* origin, Value* first_granule,
                unsigned width) {
  const std::uint64_t within = accesses.granule.value() - 1;
  for (Use* address : accesses.addresses) {
    auto* access = cast<Instruction>(address->getUser());
    IRBuilder<> builder(access);
    Value* offset = builder.CreateTrunc(
        builder.CreatePtrDiff(builder.getInt8Ty(), address->get(), origin), builder.getInt32Ty());
    Value* rest =
        access_bytes(*access) > within ? builder.getInt32(0) : builder.CreateAnd(offset, within);
    Value* spread = builder.CreateAdd(
        builder.CreateMul(builder.CreateSub(offset, rest), builder.getInt32(width)), rest);
    address->set(builder.CreateInBoundsPtrAdd(first_granule,
                                              builder.CreateSExt(spread, builder.getInt64Ty())));
    setLoadStoreAlignment(access, Align(access_bytes(*access)));
  }
}

} // namespace

std::uint64_t lower_private_memory(Function& kernel, const GangLayout& layout, bool gangs_overlap) {
  constexpr Align cache_line = Align::Constant<64>();
  const std::uint64_t gangs = gangs_overlap ? layout.max_gangs() : 1;
  const SmallVector<AllocaInst*> variables = ir::collect<AllocaInst>(kernel);
  std::uint64_t total = 0;
  for (AllocaInst* variable : variables) {
    const std::optional<VisibleAccesses> accesses = find_accesses(*variable);
    const Align alignment = std::max(variable->getAlign(), accesses ? accesses->granule : Align());
    const std::uint64_t thread_bytes =
        alignTo(variable->getAllocationSize(kernel.getDataLayout()).value_or(TypeSize::getZero()),
                alignment);
    const std::uint64_t gang_bytes = thread_bytes * layout.width();
    const bool interleaved = accesses && gang_bytes <= INT32_MAX;
    total = alignTo(total, std::max(alignment, cache_line));

    IRBuilder<> builder(variable);
    const auto advance = [&](Value* address, Value* index, std::uint64_t bytes) {
      return builder.CreateInBoundsPtrAdd(
          address, builder.CreateMul(builder.CreateZExt(index, builder.getInt64Ty()),
                                     builder.getInt64(bytes)));
    };
    Value* scratch = emit_marker(builder, Marker::Scratch, builder.getPtrTy());
    Value* start = builder.CreateInBoundsPtrAdd(scratch, builder.getInt64(total));
    if (gangs_overlap)
      start = advance(start, emit_gang(builder, layout), gang_bytes);
    start = advance(start, emit_lane(builder, layout),
                    interleaved ? accesses->granule.value() : thread_bytes);
    if (interleaved)
      interleave(*accesses, scratch, start, layout.width());
    ir::replace(*variable, interleaved ? scratch : start);
    total += gangs * gang_bytes;
  }
  return total;
}

} // namespace heddle::cpu

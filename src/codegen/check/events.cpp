#include "codegen/check/events.h"

#include "ir/queries.h"

#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace heddle::check {
namespace {

using ir::Op;

/// A plain look at a word before updating it atomically is how CUDA's own guide starts a loop of
/// atomicCAS, and a stale value costs only time.
DenseSet<const Instruction*> find_peeks(Function& function) {
  DenseSet<const Instruction*> peeks;
  const DominatorTree dominators(function);
  for (const Instruction& update : instructions(function)) {
    if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(update) || isa<ConstantData>(update.getOperand(0)))
      continue;
    for (const User* user : update.getOperand(0)->users())
      if (const auto* load = dyn_cast<LoadInst>(user);
          load && load->getFunction() == &function && dominators.dominates(load, &update))
        peeks.insert(load);
  }
  return peeks;
}

Site::Release release_of(const Instruction& instruction) {
  const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction);
  if (!isReleaseOrStronger(ir::ordering_of(instruction)) || scope == SyncScope::SingleThread)
    return Site::Release::Nowhere;
  return scope == instruction.getContext().getOrInsertSyncScopeID("block") ? Site::Release::Block
                                                                           : Site::Release::Device;
}

void move_past(IRBuilderBase& builder, Instruction& instruction) {
  builder.SetInsertPoint(instruction.getNextNode());
  builder.SetCurrentDebugLocation(instruction.getDebugLoc());
}

/// The first number in `value`.
Value* leading_part(IRBuilderBase& builder, Value* value) {
  while (value->getType()->isAggregateType() || value->getType()->isVectorTy())
    value = value->getType()->isVectorTy() ? builder.CreateExtractElement(value, std::uint64_t{0})
                                           : builder.CreateExtractValue(value, 0);
  return value;
}

} // namespace

EventProber::EventProber(Function& function, Origins& origins, Taints& taints, Prober& prober)
    : origins_(origins), taints_(taints), prober_(prober), peeks_(find_peeks(function)),
      quiet_reads_(function, origins) {}

void EventProber::probe(Instruction& instruction) {
  const CheckSet checks = prober_.checks();
  IRBuilder<> builder(&instruction);
  const std::optional<Op> op = ir::op_of(instruction);

  if (const std::optional<Access> access = Access::of(instruction)) {
    if (checks.tracks_memory())
      probe_access(instruction, *access);
  } else if (isa<FenceInst>(instruction)) {
    if (const Site::Release release = release_of(instruction);
        checks.has(Check::Race) && release != Site::Release::Nowhere)
      prober_.probe(builder, {.kind = Site::Kind::Fence, .release = release});
  } else if (op == Op::Allocate) {
    move_past(builder, instruction);
    prober_.probe(builder, {.kind = Site::Kind::Allocate},
                  {&instruction, instruction.getOperand(0)});
  } else if (op == Op::Deallocate) {
    prober_.probe(builder, {.kind = Site::Kind::Deallocate}, {instruction.getOperand(0)});
  } else if (op && checks.tracks_meetings()) {
    probe_meeting(cast<CallInst>(instruction), *op);
  }
}

void EventProber::probe_access(Instruction& instruction, const Access& access) {
  if (const Value& base = *origins_.base_of(*access.address);
      access.bytes == 0 || is_private(base) || is_unwritten_source(base))
    return;

  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  const bool replaces =
      isa<StoreInst>(instruction) || (update && update->getOperation() == AtomicRMWInst::Xchg);
  Site site{.kind = !access.stored ? Site::Kind::Read
                    : replaces     ? Site::Kind::Write
                                   : Site::Kind::Update,
            .bytes = access.bytes,
            .writes = access.stored != nullptr,
            .is_strong = ir::is_signalling_access(instruction) || peeks_.contains(&instruction),
            .is_assignment = is_assignment(instruction),
            .release = release_of(instruction)};

  // A plain write is compared with what it overwrites. Other threads may run just before a strong
  // access, so all the rest are probed afterwards.
  IRBuilder<> builder(&instruction);
  Operands operands{*access.address, nullptr, access.stored ? taints_.of(access.stored) : nullptr};
  if (access.stored && !site.is_strong) {
    operands.value = leading_part(builder, access.stored);
    site.subject_bytes = std::min<std::uint64_t>(
        instruction.getDataLayout().getTypeStoreSize(operands.value->getType()), 8);
  } else {
    move_past(builder, instruction);
  }
  Value* is_quiet =
      site.writes || site.is_strong ? nullptr : quiet_reads_.test(builder, instruction);
  Value* taint = is_quiet ? prober_.probe_unless(is_quiet, builder, std::move(site), operands)
                          : prober_.probe(builder, std::move(site), operands);
  if (!access.stored)
    taints_.set(instruction, taint);
}

void EventProber::probe_meeting(CallInst& call, Op op) {
  IRBuilder<> builder(&call);
  if (ir::is_barrier(op)) {
    prober_.probe(builder, {.kind = Site::Kind::ReachBarrier});
    move_past(builder, call);
    quiet_reads_.note_barrier(builder, prober_.probe(builder, {.kind = Site::Kind::PassBarrier}));
  } else if (ir::is_warp_operation(op) && op != Op::ActiveMask) {
    const bool is_shuffle = op == Op::ShuffleIndex;
    prober_.probe(builder, {.kind = Site::Kind::ReachWarp, .orders_memory = op == Op::SyncWarp},
                  {is_shuffle ? call.getArgOperand(2) : ir::emit(builder, Op::LaneIndex),
                   call.getArgOperand(0),
                   is_shuffle ? taints_.of(call.getArgOperand(1)) : builder.getInt32(0)});
    move_past(builder, call);
    Value* taint = prober_.probe(builder, {.kind = Site::Kind::PassWarp});
    if (is_shuffle)
      taints_.set(call, taint);
  }
}

} // namespace heddle::check

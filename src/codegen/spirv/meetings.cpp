#include "codegen/spirv/meetings.h"

#include "codegen/gpu/lowering.h"
#include "codegen/spirv/builtins.h"
#include "codegen/spirv/flow.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/meeting.h"

namespace heddle::spirv {

using namespace llvm;
using ir::Op;
using meeting::Verdict;
using meeting::Wait;

namespace {

constexpr StringLiteral yield_name = "heddle.yield";

void yield_before(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  ir::call_by_name(builder, yield_name, builder.getVoidTy())->setConvergent();
}

std::optional<Wait> wait_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call && call->getCalledOperand()->getName() == yield_name)
    return Wait::Yield;
  switch (ir::op_of(instruction).value_or(Op::LaneIndex)) {
  case Op::Barrier: return Wait::Barrier;
  case Op::BarrierCount: return Wait::BarrierCount;
  case Op::BarrierAnd: return Wait::BarrierAnd;
  case Op::BarrierOr: return Wait::BarrierOr;
  case Op::ShuffleIndex: return Wait::Shuffle;
  case Op::Ballot: return Wait::Ballot;
  case Op::SyncWarp: return Wait::SyncWarp;
  case Op::ActiveMask: return Wait::ActiveMask;
  default: return std::nullopt;
  }
}

/// Rewrites one kernel. Each thread's state is a handful of allocas.
class MeetingLowering {
public:
  explicit MeetingLowering(codegen::Kernel& kernel)
      : kernel_(kernel), function_(kernel.function()), builder_(function_.getContext()),
        word_(builder_.getInt32Ty()) {}

  void run(Value* report_buffer) {
    // Every wait ends its block, so that what lives across one is put in memory.
    SmallVector<Instruction*> stops;
    for (Instruction* instruction : ir::collect(function_))
      if (wait_of(*instruction) || isa<ReturnInst>(instruction))
        stops.push_back(instruction);
    BasicBlock& entry = function_.getEntryBlock();
    for (AllocaInst* local : ir::collect<AllocaInst>(function_))
      if (local->isStaticAlloca())
        local->moveBefore(entry.begin());
    entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
    for (Instruction* stop : stops)
      if (!stop->isTerminator())
        stop->getParent()->splitBasicBlock(stop->getNextNode());
    ir::run_passes(function_, "reg2mem");

    BasicBlock* start = entry.getSingleSuccessor();
    entry.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&entry);
    begin(any_of(stops, [](Instruction* stop) { return ir::is_warp_operation(*stop); }));
    BasicBlock* round = new_block("round");
    BasicBlock* resume = new_block("resume");
    meet_ = new_block("meet");
    builder_.CreateBr(round);

    builder_.SetInsertPoint(round);
    builder_.CreateCondBr(verdict_is(Verdict::Go), resume, meet_);
    builder_.SetInsertPoint(resume);
    sites_ = builder_.CreateSwitch(get(site_), start);
    for (Instruction* stop : stops)
      lower_stop(*stop);
    emit_meeting(round, report_buffer);
  }

private:
  BasicBlock* new_block(const char* name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
  }
  Value* get(AllocaInst* state) { return builder_.CreateLoad(word_, state); }
  void set(AllocaInst* state, Value* value) { builder_.CreateStore(value, state); }
  template <class Enum> ConstantInt* word(Enum value) {
    return builder_.getInt32(static_cast<std::uint32_t>(value));
  }
  Value* verdict_is(Verdict verdict) { return builder_.CreateICmpEQ(get(verdict_), word(verdict)); }

  Value* shared_array(const char* name, std::size_t bytes) {
    auto* variable =
        new GlobalVariable(kernel_.module(), ArrayType::get(builder_.getInt8Ty(), bytes), false,
                           GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                           GlobalValue::NotThreadLocal, to_underlying(ir::Space::Shared));
    variable->setAlignment(Align::Of<unsigned>());
    return builder_.CreateAddrSpaceCast(variable, builder_.getPtrTy());
  }

  Value* tally(Value* parity) {
    return builder_.CreatePtrAdd(tallies_,
                                 builder_.CreateMul(parity, word(sizeof(meeting::Tally))));
  }
  void clear_tally(Value* parity) {
    ir::call_by_name(builder_, "__heddle_meeting_clear", builder_.getVoidTy(),
                     {tally(parity), thread_});
    ir::emit(builder_, Op::Barrier);
  }

  void begin(bool has_warp_operations) {
    for (AllocaInst** state :
         {&site_, &wait_, &key_, &value_, &source_, &result_, &verdict_, &parity_}) {
      *state = builder_.CreateAlloca(word_);
      set(*state, word(0));
    }
    set(verdict_, word(Verdict::Go));
    tallies_ = shared_array("heddle.tallies", 2 * sizeof(meeting::Tally));
    notices_ = has_warp_operations
                   ? shared_array("heddle.notices", max_block_threads * sizeof(meeting::Notice))
                   : Constant::getNullValue(builder_.getPtrTy());
    thread_ = linear_thread_index(builder_);
    clear_tally(word(0));
  }

  void lower_stop(Instruction& stop) {
    const Wait wait = wait_of(stop).value_or(Wait::Exited);
    builder_.SetInsertPoint(&stop);
    set(wait_, word(wait));
    if (wait == Wait::Exited)
      return ir::replace(stop, builder_.CreateBr(meet_));

    auto& call = cast<CallInst>(stop);
    ConstantInt* site = word(sites_->getNumCases() + 1);
    set(site_, site);
    set(key_, site);
    set(value_, word(0));
    const std::array parameters{key_, value_, source_};
    for (auto [state, argument] :
         zip(ArrayRef(parameters).drop_front(ir::is_barrier(call) ? 1 : 0), call.args()))
      set(state, argument);

    BasicBlock* rest = call.getParent()->splitBasicBlock(call.getNextNode());
    call.getParent()->getTerminator()->setSuccessor(0, meet_);
    sites_->addCase(site, rest);
    builder_.SetInsertPoint(rest->begin());
    ir::replace(call, get(result_));
  }

  void emit_meeting(BasicBlock* round, Value* report_buffer) {
    builder_.SetInsertPoint(meet_);
    builder_.SetCurrentDebugLocation({});
    Value* parity = get(parity_);
    ir::call_by_name(
        builder_, "__heddle_meeting_post", builder_.getVoidTy(),
        {tally(parity), notices_, thread_, get(wait_), get(key_), get(value_), get(verdict_)});
    ir::emit(builder_, Op::Barrier);
    set(verdict_, ir::call_by_name(builder_, "__heddle_meeting_decide", word_,
                                   {tally(parity), notices_, thread_, thread_count(builder_),
                                    get(wait_), get(source_), result_}));
    set(parity_, builder_.CreateXor(parity, 1));
    clear_tally(get(parity_));
    BasicBlock* done = new_block("done");
    builder_.CreateCondBr(builder_.CreateICmpULE(get(verdict_), word(Verdict::Go)), round, done);

    builder_.SetInsertPoint(done);
    builder_.SetInsertPoint(builder_.CreateRetVoid());
    if (isa<ConstantPointerNull>(notices_))
      return;
    builder_.SetInsertPoint(
        SplitBlockAndInsertIfThen(verdict_is(Verdict::Deadlock), done->getTerminator(), false));
    gpu::emit_fault(kernel_, builder_, FaultKind::Deadlock, report_buffer);
  }

  codegen::Kernel& kernel_;
  Function& function_;
  IRBuilder<> builder_;
  Type* word_;
  BasicBlock* meet_ = nullptr;
  SwitchInst* sites_ = nullptr;
  Value* tallies_ = nullptr;
  Value* notices_ = nullptr;
  Value* thread_ = nullptr;

  AllocaInst* site_ = nullptr; ///< Where the thread will resume; 0 for its start.
  AllocaInst* wait_ = nullptr;
  AllocaInst* key_ = nullptr;
  AllocaInst* value_ = nullptr;
  AllocaInst* source_ = nullptr;
  AllocaInst* result_ = nullptr;
  AllocaInst* verdict_ = nullptr;
  AllocaInst* parity_ = nullptr;
};

} // namespace

void insert_yields(Function& kernel) {
  const LoopInfo loops{DominatorTree(kernel)};
  SetVector<Instruction*> places;
  for (Instruction& instruction : instructions(kernel)) {
    if (instruction.isVolatile() && !instruction.isAtomic()) {
      const Value* address = getLoadStorePointerOperand(&instruction);
      if (!address || !isa<AllocaInst>(getUnderlyingObject(address, 0)))
        places.insert(&instruction);
    } else if (instruction.isAtomic() && !instruction.use_empty()) {
      for (Loop* loop = loops.getLoopFor(instruction.getParent()); loop;
           loop = loop->getParentLoop())
        for (BasicBlock* block : predecessors(loop->getHeader()))
          if (loop->contains(block))
            places.insert(block->getTerminator());
    }
  }
  for (Instruction* place : places)
    yield_before(*place);
}

const Instruction* find_need_for_meetings(Function& kernel, const Abilities& abilities) {
  const DenseSet<const BasicBlock*> divergent = find_divergent_blocks(kernel);
  for (const Instruction& instruction : instructions(kernel)) {
    const std::optional<Wait> wait = wait_of(instruction);
    const bool has_collective =
        wait == Wait::Barrier || (abilities.warps && ir::is_warp_operation(instruction));
    if (wait && (!has_collective || divergent.contains(instruction.getParent())))
      return &instruction;
  }
  return nullptr;
}

void lower_to_meetings(codegen::Kernel& kernel, Value* report_buffer) {
  MeetingLowering(kernel).run(report_buffer);
}

} // namespace heddle::spirv

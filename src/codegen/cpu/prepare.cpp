#include "codegen/cpu/prepare.h"

#include "codegen/common/inlining.h"
#include "codegen/cpu/known_arguments.h"
#include "codegen/cpu/markers.h"
#include "codegen/host/arithmetic.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace heddle::cpu {

using namespace llvm;
using ir::Op;

namespace {

void specialise_position(CallInst& call, Op op, const Specialisation& specialisation) {
  const unsigned axis = ir::axis_of(call);
  const std::uint32_t extent = specialisation.block[axis];
  const std::uint32_t most_threads = extent != 0 ? extent : max_block_threads;
  std::uint32_t most_blocks = axis == 0 ? INT32_MAX : UINT16_MAX;
  if (specialisation.compact && extent != 0)
    most_blocks = std::min<std::uint64_t>(most_blocks, compact_limit / extent);

  const auto bound = [&](std::uint32_t least, std::uint32_t greatest) {
    if (least == greatest)
      ir::replace(call, ConstantInt::get(call.getType(), least));
    else
      call.addRangeRetAttr(ConstantRange(APInt(32, least), APInt(32, greatest + 1)));
  };
  switch (op) {
  case Op::ThreadIndex: return bound(0, most_threads - 1);
  case Op::BlockSize: return bound(std::max(extent, 1u), most_threads);
  case Op::BlockIndex: return bound(0, most_blocks - 1);
  default: return bound(1, most_blocks);
  }
}

/// Counts the votes of a barrier in a word of shared memory, between plain barriers.
void expand_barrier_vote(CallInst& call, Op op) {
  Module& module = *call.getModule();
  IRBuilder<> builder(&call);
  Constant* tally = module.getOrInsertGlobal("heddle_tally", builder.getInt32Ty(), [&] {
    return new GlobalVariable(module, builder.getInt32Ty(), false, GlobalValue::ExternalLinkage,
                              nullptr, "heddle_tally", nullptr, GlobalValue::NotThreadLocal,
                              static_cast<unsigned>(ir::Space::Shared));
  });
  Value* vote = call.getArgOperand(0);
  builder.CreateStore(builder.getInt32(0), tally);
  ir::emit(builder, Op::Barrier);
  builder.CreateAtomicRMW(AtomicRMWInst::Add, tally,
                          op == Op::BarrierAnd ? builder.CreateXor(vote, 1) : vote, Align(4),
                          AtomicOrdering::Monotonic);
  ir::emit(builder, Op::Barrier);
  Value* result = builder.CreateLoad(builder.getInt32Ty(), tally);
  ir::emit(builder, Op::Barrier);
  if (op != Op::BarrierCount)
    result = builder.CreateZExt(op == Op::BarrierAnd ? builder.CreateIsNull(result)
                                                     : builder.CreateIsNotNull(result),
                                builder.getInt32Ty());
  ir::replace(call, result);
}

void simplify_ops(Module& module, const Specialisation& specialisation) {
  codegen::compute_shuffle_sources(module);
  for (CallInst* call : ir::collect<CallInst>(module)) {
    const std::optional<Op> op = ir::op_of(*call);
    if (!op)
      continue;
    if (*op <= Op::GridSize)
      specialise_position(*call, *op, specialisation);
    else if (*op == Op::LaneIndex)
      call->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, warp_size)));
    else if (ir::is_barrier(*op) && *op != Op::Barrier)
      expand_barrier_vote(*call, *op);
  }
}

/// Older code counts on a warp's lanes passing a fence or a volatile access together. Jump
/// threading would give some lanes a copy of their own, which runs wholly before or after the
/// other.
void keep_signals_in_step(Module& module) {
  for (Instruction* instruction : ir::collect(module))
    if (isa<FenceInst>(instruction) || instruction->isVolatile()) {
      IRBuilder<> builder(instruction);
      emit_marker(builder, Marker::InStep, builder.getVoidTy());
    }
}

// None of these passes makes a convergent call depend on a new condition. Those that would undo
// the structure that the vectoriser reads (unswitching, idioms, wide induction variables, PRE) are
// left out.
constexpr StringLiteral scalar_pipeline =
    "function(lower-expect,lower-constant-intrinsics),"
    "cgscc(inline<only-mandatory>,"
    "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>)),globaldce,"
    "function(sroa,early-cse<memssa>,jump-threading,correlated-propagation,simplifycfg,"
    "instcombine<no-verify-fixpoint>,"
    "loop-mssa(loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm),simplifycfg,"
    "instcombine<no-verify-fixpoint>,loop(loop-deletion,loop-unroll-full),"
    "sroa,gvn<no-pre;no-load-pre>,sccp,instcombine<no-verify-fixpoint>,correlated-propagation,"
    "sroa,memcpyopt,dse,loop-mssa(licm),adce,simplifycfg,instcombine<no-verify-fixpoint>),"
    "globaldce";

} // namespace

void prepare(host::Kernel& kernel, const Specialisation& specialisation,
             const Refinement& refinement) {
  Module& module = kernel.module();
  host::settle_contraction(module, kernel.target());
  simplify_ops(module, specialisation);
  codegen::choose_inlining(module);
  keep_signals_in_step(module);
  ir::run_passes(module, scalar_pipeline, &kernel.target().machine());
  if (!refinement.arguments.empty()) {
    fold_arguments(kernel.function(), refinement.arguments);
    ir::run_passes(module, scalar_pipeline, &kernel.target().machine());
  }
  for (CallInst* call : ir::collect<CallInst>(module))
    if (marker_of(*call) == Marker::InStep)
      call->eraseFromParent();
}

void rejoin_fatal_paths(Function& kernel) {
  for (UnreachableInst* end : ir::collect<UnreachableInst>(kernel)) {
    BasicBlock* fatal = end->getParent();
    BasicBlock* fork = fatal->getSinglePredecessor();
    const auto* branch = fork ? dyn_cast<BranchInst>(fork->getTerminator()) : nullptr;
    if (!branch || !branch->isConditional())
      continue;
    BasicBlock* onward = branch->getSuccessor(branch->getSuccessor(0) == fatal ? 1 : 0);
    BasicBlock* join = SplitBlockPredecessors(onward, fork, "");
    ReplaceInstWithInst(end, BranchInst::Create(join));
  }
}

} // namespace heddle::cpu

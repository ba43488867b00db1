#include "codegen/amdgpu/operations.h"

#include "codegen/common/arithmetic.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/dim3.h"
#include "support/error.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace heddle::amdgpu {

using namespace llvm;
using ir::Op;

namespace {

constexpr std::array thread_indices{Intrinsic::amdgcn_workitem_id_x,
                                    Intrinsic::amdgcn_workitem_id_y,
                                    Intrinsic::amdgcn_workitem_id_z};
constexpr std::array block_indices{Intrinsic::amdgcn_workgroup_id_x,
                                   Intrinsic::amdgcn_workgroup_id_y,
                                   Intrinsic::amdgcn_workgroup_id_z};

/// The start of what a code object of version 5 finds after its kernel's parameters.
struct HiddenArguments {
  std::uint32_t block_count[3];
  std::uint16_t group_size[3];
};

class OperationLowering {
public:
  OperationLowering(Module& module, unsigned wavefront_lanes, const BindingsVariable& bindings)
      : module_(module), builder_(module.getContext()), wavefront_lanes_(wavefront_lanes),
        bindings_(bindings) {}

  /// Null for an operation that has no result.
  Value* lower(CallInst& call, Op op) {
    builder_.SetInsertPoint(&call);
    const auto argument = [&](unsigned index) { return call.getArgOperand(index); };
    switch (op) {
    case Op::ThreadIndex: return intrinsic(thread_indices.at(ir::axis_of(call)));
    case Op::BlockIndex: return intrinsic(block_indices.at(ir::axis_of(call)));
    case Op::BlockSize: return extent<std::uint16_t>(call, offsetof(HiddenArguments, group_size));
    case Op::GridSize: return extent<std::uint32_t>(call, offsetof(HiddenArguments, block_count));
    case Op::LaneIndex: return builder_.CreateAnd(wavefront_lane(), warp_size - 1);

    case Op::Barrier: return barrier(), nullptr;
    case Op::BarrierCount: return count_in_block(builder_.CreateIsNotNull(argument(0)));
    case Op::BarrierAnd:
      return word(builder_.CreateIsNull(count_in_block(builder_.CreateIsNull(argument(0)))));
    case Op::BarrierOr:
      return word(builder_.CreateIsNotNull(count_in_block(builder_.CreateIsNotNull(argument(0)))));

    case Op::ShuffleIndex: return read_lane(argument(1), argument(2));
    case Op::Ballot:
      return builder_.CreateAnd(ballot(builder_.CreateIsNotNull(argument(1))), argument(0));
    case Op::ActiveMask: return ballot(builder_.getTrue());
    case Op::SyncWarp: return meet(Intrinsic::amdgcn_wave_barrier, "wavefront"), nullptr;

    case Op::SharedBase:
      return builder_.CreateAddrSpaceCast(
          ConstantPointerNull::get(builder_.getPtrTy(AMDGPUAS::LOCAL_ADDRESS)), call.getType());
    case Op::IsShared: return word(intrinsic(Intrinsic::amdgcn_is_shared, argument(0)));

    // A real trap would make HIP end the process. The kernel has failed, so the other lanes of the
    // wavefront may stop too.
    case Op::Trap: return intrinsic(Intrinsic::amdgcn_endpgm), nullptr;
    case Op::Nanoseconds:
      return builder_.CreateMul(intrinsic(Intrinsic::readsteadycounter),
                                bindings_.tick_nanoseconds(builder_));
    case Op::ReciprocalSqrt: return reciprocal_sqrt(argument(0));
    default: HEDDLE_UNREACHABLE("an operation that an earlier stage removes");
    }
  }

private:
  Value* intrinsic(Intrinsic::ID id, ArrayRef<Value*> arguments = {}) {
    return builder_.CreateIntrinsic(id, {}, arguments);
  }

  Value* word(Value* narrower) { return builder_.CreateZExt(narrower, builder_.getInt32Ty()); }

  SyncScope::ID scope(StringRef name) { return module_.getContext().getOrInsertSyncScopeID(name); }

  template <class Element> Value* extent(const CallInst& call, std::size_t offset) {
    Value* address = builder_.CreateInBoundsPtrAdd(
        intrinsic(Intrinsic::amdgcn_implicitarg_ptr),
        builder_.getInt64(offset + (ir::axis_of(call) * sizeof(Element))));
    LoadInst* load = builder_.CreateLoad(builder_.getIntNTy(8 * sizeof(Element)), address);
    ir::mark_invariant(*load);
    return word(load);
  }

  Value* wavefront_lane() {
    Value* all = builder_.getInt32(~0U);
    Value* low = intrinsic(Intrinsic::amdgcn_mbcnt_lo, {all, builder_.getInt32(0)});
    return wavefront_lanes_ == warp_size ? low : intrinsic(Intrinsic::amdgcn_mbcnt_hi, {all, low});
  }

  /// Where this thread's warp starts within its wavefront.
  Value* first_lane() {
    return wavefront_lanes_ == warp_size ? builder_.getInt32(0)
                                         : builder_.CreateAnd(wavefront_lane(), warp_size);
  }

  Value* read_lane(Value* value, Value* lane) {
    Value* byte_offset = builder_.CreateShl(builder_.CreateOr(first_lane(), lane), 2);
    return intrinsic(Intrinsic::amdgcn_ds_bpermute, {byte_offset, value});
  }

  Value* ballot(Value* condition) {
    Type* lanes = builder_.getIntNTy(wavefront_lanes_);
    Value* votes = builder_.CreateIntrinsic(lanes, Intrinsic::amdgcn_ballot, condition);
    return builder_.CreateTrunc(
        builder_.CreateLShr(votes, builder_.CreateZExt(first_lane(), lanes)),
        builder_.getInt32Ty());
  }

  /// AMD's barriers do not order memory by themselves.
  void meet(Intrinsic::ID barrier, StringRef among) {
    builder_.CreateFence(AtomicOrdering::Release, scope(among));
    intrinsic(barrier);
    builder_.CreateFence(AtomicOrdering::Acquire, scope(among));
  }

  void barrier() { meet(Intrinsic::amdgcn_s_barrier, "workgroup"); }

  /// Every thread clears the tally, since any one of them may have exited.
  Value* count_in_block(Value* condition) {
    Type* type = builder_.getInt32Ty();
    if (!tally_)
      tally_ = new GlobalVariable(module_, type, /*isConstant=*/false, GlobalValue::ExternalLinkage,
                                  nullptr, "heddle.tally", nullptr, GlobalValue::NotThreadLocal,
                                  AMDGPUAS::LOCAL_ADDRESS);
    builder_.CreateStore(builder_.getInt32(0), tally_)
        ->setAtomic(AtomicOrdering::Monotonic, scope("workgroup"));
    barrier();
    builder_.CreateAtomicRMW(AtomicRMWInst::Add, tally_, word(condition), std::nullopt,
                             AtomicOrdering::Monotonic, scope("workgroup"));
    barrier();
    Value* count = builder_.CreateLoad(type, tally_);
    barrier();
    return count;
  }

  /// The instruction takes a subnormal for zero, so those are scaled into range.
  Value* reciprocal_sqrt(Value* x) {
    Type* type = x->getType();
    Value* is_tiny = builder_.CreateFCmpOLT(x, ConstantFP::get(type, 0x1p-126));
    const auto scale = [&](Value* value, double factor) {
      return builder_.CreateFMul(
          value,
          builder_.CreateSelect(is_tiny, ConstantFP::get(type, factor), ConstantFP::get(type, 1)));
    };
    return scale(builder_.CreateUnaryIntrinsic(Intrinsic::amdgcn_rsq, scale(x, 0x1p24)), 0x1p12);
  }

  Module& module_;
  IRBuilder<> builder_;
  unsigned wavefront_lanes_;
  const BindingsVariable& bindings_;
  GlobalVariable* tally_ = nullptr;
};

void rename_scopes(Module& module) {
  LLVMContext& context = module.getContext();
  for (Instruction* instruction : ir::collect(module)) {
    const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(instruction);
    if (scope && *scope != SyncScope::System && *scope != SyncScope::SingleThread)
      setAtomicSyncScopeID(
          instruction, context.getOrInsertSyncScopeID(
                           context.getSyncScopeName(*scope) == "block" ? "workgroup" : "agent"));
  }
}

} // namespace

void lower_operations(Module& module, unsigned wavefront_lanes, const BindingsVariable& bindings) {
  rename_scopes(module);
  codegen::compute_shuffle_sources(module);
  OperationLowering lowering(module, wavefront_lanes, bindings);
  for (CallInst* call : ir::collect<CallInst>(module))
    if (const std::optional<Op> op = ir::op_of(*call))
      ir::replace(*call, lowering.lower(*call, *op));
}

} // namespace heddle::amdgpu

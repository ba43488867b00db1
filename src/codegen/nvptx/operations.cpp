#include "codegen/nvptx/operations.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/dim3.h"
#include "support/error.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace heddle::nvptx {

using namespace llvm;
using namespace llvm::Intrinsic;
using ir::Op;

namespace {

class OperationLowering {
public:
  explicit OperationLowering(CallInst& call) : call_(call), builder_(&call) {}

  Value* lower(Op op) {
    switch (op) {
    case Op::ThreadIndex:
      return by_axis(
          {nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y, nvvm_read_ptx_sreg_tid_z});
    case Op::BlockIndex:
      return by_axis(
          {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y, nvvm_read_ptx_sreg_ctaid_z});
    case Op::BlockSize:
      return by_axis(
          {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y, nvvm_read_ptx_sreg_ntid_z});
    case Op::GridSize:
      return by_axis(
          {nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_nctaid_y, nvvm_read_ptx_sreg_nctaid_z});
    case Op::LaneIndex: return emit(nvvm_read_ptx_sreg_laneid);
    case Op::Barrier: return emit(nvvm_barrier_cta_sync_aligned_all, builder_.getInt32(0));
    case Op::BarrierCount: return voting_barrier(nvvm_barrier_cta_red_popc_aligned_all);
    case Op::BarrierAnd: return voting_barrier(nvvm_barrier_cta_red_and_aligned_all);
    case Op::BarrierOr: return voting_barrier(nvvm_barrier_cta_red_or_aligned_all);
    case Op::ShuffleIndex: return shuffle(nvvm_shfl_sync_idx_i32, warp_size - 1);
    case Op::ShuffleUp: return shuffle(nvvm_shfl_sync_up_i32, 0);
    case Op::ShuffleDown: return shuffle(nvvm_shfl_sync_down_i32, warp_size - 1);
    case Op::ShuffleXor: return shuffle(nvvm_shfl_sync_bfly_i32, warp_size - 1);
    case Op::Ballot:
      return emit(nvvm_vote_ballot_sync, {operand(0), builder_.CreateIsNotNull(operand(1))});
    case Op::SyncWarp: return emit(nvvm_bar_warp_sync, operand(0));
    case Op::ActiveMask: return emit(nvvm_activemask);
    case Op::SharedBase:
      return builder_.CreateAddrSpaceCast(
          ConstantPointerNull::get(builder_.getPtrTy(to_underlying(ir::Space::Shared))),
          call_.getType());
    case Op::IsShared:
      return builder_.CreateZExt(emit(nvvm_isspacep_shared, operand(0)), call_.getType());
    case Op::Print: return system_call("vprintf");
    case Op::FailAssertion: return system_call("__assertfail", builder_.getInt64(sizeof(char)));
    case Op::Trap: return emit(Intrinsic::trap);
    case Op::Allocate: return system_call("malloc");
    case Op::Deallocate: return system_call("free");
    case Op::Nanoseconds: return emit(nvvm_read_ptx_sreg_globaltimer);
    case Op::ReciprocalSqrt:
      return emit(ir::flushes_subnormals(*call_.getFunction()) ? nvvm_rsqrt_approx_ftz_f
                                                               : nvvm_rsqrt_approx_f,
                  operand(0));
    default: HEDDLE_UNREACHABLE("an operation that only the checker emits");
    }
  }

private:
  Value* operand(unsigned index) const { return call_.getArgOperand(index); }

  Value* emit(ID intrinsic, ArrayRef<Value*> operands = {}) {
    return builder_.CreateIntrinsic(intrinsic, {}, operands);
  }

  Value* by_axis(std::array<ID, 3> registers) { return emit(registers[ir::axis_of(call_)]); }

  Value* voting_barrier(ID intrinsic) {
    return builder_.CreateZExt(
        emit(intrinsic, {builder_.getInt32(0), builder_.CreateIsNotNull(operand(0))}),
        call_.getType());
  }

  /// The last operand of shfl.sync holds the bits of a lane's number that pick its segment, above
  /// the lane within a segment past which nothing is read.
  Value* shuffle(ID intrinsic, unsigned boundary) {
    Value* segment_bits = builder_.CreateSub(builder_.getInt32(warp_size), operand(3));
    return emit(intrinsic, {operand(0), operand(1), operand(2),
                            builder_.CreateOr(builder_.CreateShl(segment_bits, 8), boundary)});
  }

  /// The driver defines these. Their parameters are the operation's, and then `more`.
  Value* system_call(StringRef name, ArrayRef<Value*> more = {}) {
    SmallVector<Value*> arguments(call_.args());
    append_range(arguments, more);
    return ir::call_by_name(builder_, name, call_.getType(), arguments);
  }

  CallInst& call_;
  IRBuilder<> builder_;
};

} // namespace

void lower_operations(Module& module) {
  for (CallInst* call : ir::collect<CallInst>(module))
    if (const std::optional<Op> op = ir::op_of(*call))
      ir::replace(*call, OperationLowering(*call).lower(*op));
}

} // namespace heddle::nvptx

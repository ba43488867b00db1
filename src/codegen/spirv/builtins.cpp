#include "codegen/spirv/builtins.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

namespace heddle::spirv {

using namespace llvm;
using ir::Op;

namespace {

constexpr StringLiteral builtin_attribute = "heddle.builtin";

/// SPIR-V's memory semantics AcquireRelease, WorkgroupMemory and CrossWorkgroupMemory.
constexpr unsigned acquire_and_release_all = 0x8 | 0x100 | 0x200;
/// The same with SequentiallyConsistent.
constexpr unsigned order_all = 0x10 | 0x100 | 0x200;

std::string mangle(Type* type, Type* pointee) {
  if (!type->isPointerTy())
    return type->isIntegerTy(64) ? "m" : "j";
  return fmt::format("PU3AS{}{}", type->getPointerAddressSpace(), mangle(pointee, nullptr));
}

Value* query_axis(IRBuilderBase& builder, StringRef name, unsigned axis) {
  return builder.CreateTrunc(
      call_builtin(builder, name, builder.getInt64Ty(), builder.getInt32(axis)),
      builder.getInt32Ty());
}

Value* query_sub_group(IRBuilderBase& builder, StringRef name) {
  return call_builtin(builder, name, builder.getInt32Ty());
}

/// Which work-items make a sub-group is up to the driver, so threads are numbered by sub-group.
Value* flat_thread_index(IRBuilderBase& builder, unsigned axis) {
  Value* index = builder.CreateAdd(
      builder.CreateMul(query_sub_group(builder, "get_sub_group_id"), builder.getInt32(warp_size)),
      query_sub_group(builder, "get_sub_group_local_id"));
  for (unsigned inner = 0; inner < axis; ++inner)
    index = builder.CreateUDiv(index, ir::emit(builder, Op::BlockSize, builder.getInt32(inner)));
  return builder.CreateURem(index, ir::emit(builder, Op::BlockSize, builder.getInt32(axis)));
}

void lower_each(Function& kernel, Op op, function_ref<Value*(IRBuilderBase&, CallInst&)> lower) {
  for (CallInst* call : ir::collect<CallInst>(kernel)) {
    IRBuilder<> builder(call);
    if (ir::op_of(*call) == op)
      ir::replace(*call, lower(builder, *call));
  }
}

void lower_to_query(Function& kernel, Op op, StringRef name) {
  lower_each(kernel, op, [&](IRBuilderBase& builder, CallInst& call) {
    return query_axis(builder, name, ir::axis_of(call));
  });
}

Value* sub_group_ballot(IRBuilderBase& builder, Value* vote) {
  return call_builtin(builder, "sub_group_reduce_add", builder.getInt32Ty(),
                      builder.CreateShl(vote, ir::emit(builder, Op::LaneIndex)));
}

/// A lane that is outside the mask, or beyond the end of the block, gives the caller's own value.
Value* sub_group_shuffle(IRBuilderBase& builder, CallInst& call) {
  Value* source = call.getArgOperand(2);
  Value* takes_part = builder.CreateAnd(
      builder.CreateICmpULT(source, query_sub_group(builder, "get_sub_group_size")),
      builder.CreateIsNotNull(
          builder.CreateAnd(builder.CreateLShr(call.getArgOperand(0), source), 1)));
  source = builder.CreateSelect(takes_part, source, ir::emit(builder, Op::LaneIndex));
  return call_builtin(builder, "sub_group_shuffle", call.getType(),
                      {call.getArgOperand(1), source});
}

} // namespace

CallInst* call_builtin(IRBuilderBase& builder, StringRef name, Type* result,
                       ArrayRef<Value*> arguments) {
  std::string symbol =
      fmt::format("_Z{}{}{}", name.size(), name.str(), arguments.empty() ? "v" : "");
  for (Value* argument : arguments)
    symbol += mangle(argument->getType(), result);
  CallInst* call = ir::call_by_name(builder, symbol, result, arguments);
  Function* callee = call->getCalledFunction();
  callee->addFnAttr(builtin_attribute, name);
  callee->setCallingConv(CallingConv::SPIR_FUNC);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  callee->setDoesNotThrow();
  if (name.starts_with("get_")) {
    callee->setDoesNotAccessMemory();
    callee->setWillReturn();
  } else {
    callee->setConvergent();
  }
  return call;
}

StringRef builtin_name(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call ? call->getFnAttr(builtin_attribute).getValueAsString() : "";
}

void emit_barrier(IRBuilderBase& builder, Scope scope) {
  Value* extent = builder.getInt32(to_underlying(scope));
  call_builtin(builder, "__spirv_ControlBarrier", builder.getVoidTy(),
               {extent, extent, builder.getInt32(acquire_and_release_all)});
}

void emit_fence(IRBuilderBase& builder) {
  call_builtin(builder, "__spirv_MemoryBarrier", builder.getVoidTy(),
               {builder.getInt32(to_underlying(Scope::Device)), builder.getInt32(order_all)});
}

Value* linear_thread_index(IRBuilderBase& builder) {
  Value* index = ir::emit(builder, Op::ThreadIndex, builder.getInt32(2));
  for (const unsigned axis : {1, 0}) {
    index = builder.CreateMul(index, ir::emit(builder, Op::BlockSize, builder.getInt32(axis)));
    index = builder.CreateAdd(index, ir::emit(builder, Op::ThreadIndex, builder.getInt32(axis)));
  }
  return index;
}

Value* thread_count(IRBuilderBase& builder) {
  Value* count = ir::emit(builder, Op::BlockSize, builder.getInt32(0));
  for (const unsigned axis : {1, 2})
    count = builder.CreateMul(count, ir::emit(builder, Op::BlockSize, builder.getInt32(axis)));
  return count;
}

void lower_positions(Function& kernel, bool flat_blocks, Value* launch_header) {
  lower_each(kernel, Op::LaneIndex, [&](IRBuilderBase& builder, CallInst&) {
    return flat_blocks ? query_sub_group(builder, "get_sub_group_local_id")
                       : builder.CreateAnd(linear_thread_index(builder), warp_size - 1);
  });
  if (flat_blocks) {
    lower_each(kernel, Op::ThreadIndex, [](IRBuilderBase& builder, CallInst& call) {
      return flat_thread_index(builder, ir::axis_of(call));
    });
    lower_each(kernel, Op::BlockSize, [&](IRBuilderBase& builder, CallInst& call) {
      const std::size_t offset =
          offsetof(opencl::LaunchHeader, block) + (ir::axis_of(call) * sizeof(std::uint32_t));
      return builder.CreateLoad(call.getType(),
                                builder.CreatePtrAdd(launch_header, builder.getInt64(offset)));
    });
  }
  lower_to_query(kernel, Op::ThreadIndex, "get_local_id");
  lower_to_query(kernel, Op::BlockSize, "get_local_size");
  lower_to_query(kernel, Op::BlockIndex, "get_group_id");
  lower_to_query(kernel, Op::GridSize, "get_num_groups");
}

void lower_to_collectives(Function& kernel) {
  for (const Op op : {Op::Barrier, Op::SyncWarp})
    lower_each(kernel, op, [&](IRBuilderBase& builder, CallInst&) {
      emit_barrier(builder, op == Op::Barrier ? Scope::Workgroup : Scope::Subgroup);
      return nullptr;
    });
  lower_each(kernel, Op::ShuffleIndex, sub_group_shuffle);
  lower_each(kernel, Op::Ballot, [](IRBuilderBase& builder, CallInst& call) {
    return builder.CreateAnd(sub_group_ballot(builder, call.getArgOperand(1)),
                             call.getArgOperand(0));
  });
  lower_each(kernel, Op::ActiveMask, [](IRBuilderBase& builder, CallInst&) {
    return sub_group_ballot(builder, builder.getInt32(1));
  });
}

} // namespace heddle::spirv

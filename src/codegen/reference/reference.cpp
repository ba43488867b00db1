#include "codegen/reference/reference.h"

#include "codegen/host/arithmetic.h"
#include "codegen/host/context.h"
#include "codegen/host/kernel.h"
#include "codegen/reference/debugging.h"
#include "ir/debug_info.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

namespace heddle::reference {

using namespace llvm;
using host::Services;
using ir::Op;

namespace {

/// Calls a service that takes the thread, just before `site`.
Value* call_device(Instruction& site, std::size_t service, Type* result,
                   ArrayRef<Value*> operands = {}) {
  IRBuilder<> builder(&site);
  Function& function = *site.getFunction();
  SmallVector<Value*> arguments{function.getArg(function.arg_size() - 1)};
  append_range(arguments, operands);
  Value* block =
      host::load_field(builder, builder.getPtrTy(), arguments[0], offsetof(host::Thread, block));
  return host::call_service(builder, block, service, result, arguments);
}

/// Null for an operation at which threads do not meet.
Value* lower_meeting(CallInst& call, Op op, unsigned site) {
  IRBuilder<> builder(&call);
  const SmallVector<Value*> operands(call.args());
  const auto barrier = [&](host::BarrierKind kind) {
    return call_device(call, offsetof(Services, barrier), builder.getInt32Ty(),
                       {builder.getInt32(static_cast<std::uint32_t>(kind)),
                        operands.empty() ? builder.getInt32(0) : operands[0]});
  };
  switch (op) {
  case Op::Barrier: return barrier(host::BarrierKind::Plain);
  case Op::BarrierCount: return barrier(host::BarrierKind::Count);
  case Op::BarrierAnd: return barrier(host::BarrierKind::And);
  case Op::BarrierOr: return barrier(host::BarrierKind::Or);
  case Op::ShuffleIndex:
    return call_device(call, offsetof(Services, shuffle), call.getType(),
                       ArrayRef(operands).drop_back());
  case Op::Ballot: return call_device(call, offsetof(Services, ballot), call.getType(), operands);
  case Op::SyncWarp:
    return call_device(call, offsetof(Services, sync_warp), call.getType(), operands);
  case Op::ActiveMask:
    return call_device(call, offsetof(Services, active_mask), call.getType(),
                       builder.getInt32(site));
  default: return nullptr;
  }
}

void lower_meetings(Module& module) {
  for (const auto [site, instruction] : enumerate(ir::collect(module))) {
    if (ir::is_signalling_access(*instruction)) {
      call_device(*instruction, offsetof(Services, yield), Type::getVoidTy(module.getContext()));
    } else if (const std::optional<Op> op = ir::op_of(*instruction)) {
      if (Value* lowered = lower_meeting(*cast<CallInst>(instruction), *op, site))
        ir::replace(*instruction, lowered);
    }
  }
}

/// Turns `kernel(arguments, thread)` into a host::ThreadEntry.
void make_entry(Function& kernel) {
  Function* entry = ir::move_body(kernel, kernel.getArg(1)->getType());
  IRBuilder<> builder(&entry->getEntryBlock().front());
  Value* thread = entry->getArg(0);
  Value* block =
      host::load_field(builder, builder.getPtrTy(), thread, offsetof(host::Thread, block));
  kernel.getArg(0)->replaceAllUsesWith(
      host::load_field(builder, builder.getPtrTy(), block, offsetof(host::Block, arguments)));
  kernel.getArg(1)->replaceAllUsesWith(thread);
  kernel.eraseFromParent();
}

} // namespace

Expected<CompiledKernel> compile(const CompileRequest& request, const ir::DeviceLibrary& library) {
  host::Kernel kernel = HEDDLE_TRY(host::Kernel::open(request, library));
  Module& module = kernel.module();

  host::settle_contraction(module, kernel.target());
  codegen::compute_shuffle_sources(module);
  const bool is_debuggable = ir::has_variable_names(module);
  if (is_debuggable)
    prepare_for_debugger(module);
  else
    ir::run_passes(
        module,
        "cgscc(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)),"
        "globaldce",
        &kernel.target().machine());
  for_each(module, codegen::guard_divisions);
  host::lower_reciprocal_sqrt(module, kernel.target());
  const std::uint32_t shared_bytes = host::lower_context(kernel.function(), false);
  lower_meetings(module);
  make_entry(kernel.function());

  kernel.remark("each thread runs as scalar code on its own fiber");
  CompiledKernel compiled = HEDDLE_TRY(kernel.emit(Backend::Reference));
  compiled.shared_bytes = shared_bytes;
  compiled.is_debuggable = is_debuggable;
  return compiled;
}

} // namespace heddle::reference

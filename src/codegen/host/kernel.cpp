#include "codegen/host/kernel.h"

#include "codegen/check/instrument.h"
#include "codegen/common/arithmetic.h"
#include "codegen/common/machine_code.h"
#include "codegen/host/shared_object.h"
#include "codegen/host/subnormals.h"
#include "ir/arguments.h"
#include "ir/queries.h"
#include "protocol/host_abi.h"
#include "protocol/image.h"

#include <llvm/MC/MCSubtargetInfo.h>

namespace heddle::host {

using namespace llvm;

namespace {

/// One worker runs a whole block, so a block's scope is one host thread. Any wider is the system.
void translate_scopes(Module& module) {
  const SyncScope::ID block = module.getContext().getOrInsertSyncScopeID("block");
  for (Instruction* instruction : ir::collect(module))
    if (const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(instruction))
      setAtomicSyncScopeID(instruction, scope == block || scope == SyncScope::SingleThread
                                            ? SyncScope::SingleThread
                                            : SyncScope::System);
}

/// A GPU does not tear an aligned access of 16 bytes, and threads that signal by one count on that.
void keep_wide_signals_whole(Module& module) {
  const auto keep_whole = [](auto* access) {
    if (access->isVolatile() && !access->isAtomic() && getLoadStoreType(access)->isIntegerTy(128) &&
        access->getAlign() >= 16)
      access->setAtomic(AtomicOrdering::Monotonic);
  };
  for_each(ir::collect<LoadInst>(module), keep_whole);
  for_each(ir::collect<StoreInst>(module), keep_whole);
}

} // namespace

Expected<Kernel> Kernel::open(const CompileRequest& request, const ir::DeviceLibrary& library) {
  Kernel kernel(HEDDLE_TRY(codegen::Kernel::open(request.image, request.kernel, request.explain,
                                                 /*keeps_variables=*/request.is_debugged &&
                                                     request.checks.empty())),
                HEDDLE_TRY(Target::create(request.instruction_set, request.is_portable)));
  Module& module = kernel.module();
  kernel.symbol_ = request.kernel;
  kernel.flush_subnormals_ = apply_subnormal_flushing(module);
  if (kernel.target_.converts_half())
    codegen::use_half_instructions(module, /*has_arithmetic=*/false);
  if (request.checks.empty())
    HEDDLE_TRY(kernel.complete(library));
  else
    kernel.sites_ = HEDDLE_TRY(check::complete_with_checks(kernel, library, request.checks));
  kernel.target_.adopt(module);
  translate_scopes(module);
  keep_wide_signals_whole(module);
  ir::read_arguments_from_buffer(kernel.function(), Align(argument_alignment));
  kernel.finish_stage("kernel");
  return kernel;
}

Expected<CompiledKernel> Kernel::emit(Backend backend) {
  // Profilers show a function's own name, and not a weak alias.
  Function& entry = function();
  entry.setLinkage(GlobalValue::InternalLinkage);
  GlobalAlias::create(GlobalValue::WeakAnyLinkage, entry_symbol, &entry);
  entry.setName(symbol_);
  target_.adopt(module());
  finish_stage("final");
  if (is_explained())
    add_listing({"s", HEDDLE_TRY(codegen::emit_assembly(module(), target_.machine()))});
  SharedObject object;
  if (target_.is_host())
    object = HEDDLE_TRY(emit_shared_object(module(), target_));
  return CompiledKernel{.backend = backend,
                        .object = std::move(object.bytes),
                        .stack_bytes = object.frame_bytes,
                        .flush_subnormals = flush_subnormals_,
                        .sites = std::move(sites_),
                        .remarks = take_remarks(),
                        .listings = take_listings()};
}

} // namespace heddle::host

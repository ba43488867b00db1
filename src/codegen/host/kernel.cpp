#include "codegen/host/kernel.h"

#include "codegen/host/shared_object.h"
#include "codegen/host/subnormals.h"
#include "ir/arguments.h"
#include "ir/dialect.h"
#include "ir/module_io.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/host_abi.h"
#include "protocol/image.h"

namespace heddle::host {

using namespace llvm;

namespace {

bool orders_threads(const Instruction& instruction) {
  return ir::is_barrier(instruction) || ir::is_warp_operation(instruction) ||
         isa<FenceInst>(instruction) || instruction.isVolatile();
}

/// Takes back what Clang promised LLVM of one thread, but is untrue with others running.
void allow_for_other_threads(Module& module) {
  const bool communicates = !ir::functions_reaching(module, orders_threads).empty();
  for (Function& function : module)
    if (communicates && !function.isDeclaration())
      for (Argument& argument : function.args())
        argument.removeAttr(Attribute::NoAlias);

  for (GlobalVariable& variable : module.globals()) {
    if (!ir::is_in(variable, ir::Space::Shared))
      continue;
    variable.setInitializer(nullptr);
    variable.setLinkage(GlobalValue::ExternalLinkage);
  }
}

/// One worker runs a whole block, so a block's scope is one host thread. Any wider is the system.
void translate_scopes(Module& module) {
  const SyncScope::ID block = module.getContext().getOrInsertSyncScopeID("block");
  for (Instruction* instruction : ir::collect(module))
    if (const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(instruction))
      setAtomicSyncScopeID(instruction, scope == block || scope == SyncScope::SingleThread
                                            ? SyncScope::SingleThread
                                            : SyncScope::System);
}

/// Clang calls every function convergent, which holds back optimisation of those that are not.
void narrow_convergence(Module& module) {
  const auto convergent = ir::functions_reaching(module, [](const Instruction& instruction) {
    return ir::is_barrier(instruction) || ir::is_warp_operation(instruction);
  });
  for (Function& function : module) {
    if (const std::optional<ir::Op> op = ir::declared_op(function))
      ir::declare(module, *op);
    else if (!convergent.contains(&function))
      function.setNotConvergent();
  }
  for (CallInst* call : ir::collect<CallInst>(module))
    call->setNotConvergent();
}

} // namespace

Expected<Kernel> Kernel::open(const CompileRequest& request, const ir::DeviceLibrary& library) {
  const Image image = HEDDLE_TRY(read_image(request.image));
  if (image.relocatable)
    return user_error(ErrorCode::InvalidImage, "relocatable device code must be linked to be run");

  Kernel kernel;
  kernel.explain_ = request.explain;
  kernel.target_ = HEDDLE_TRY(Target::create(request.instruction_set));
  kernel.context_ = std::make_unique<LLVMContext>();
  kernel.context_->setDiscardValueNames(!request.explain);
  kernel.module_ = HEDDLE_TRY(ir::read_bitcode(image.bitcode, *kernel.context_));
  Module& module = kernel.module();

  Function* function = module.getFunction(request.kernel);
  if (!function || function->isDeclaration() || !ir::is_kernel(*function))
    return user_error(ErrorCode::NotFound, "the image has no kernel '{}'", request.kernel);
  kernel.location_.function = ir::source_name(*function);
  if (const DISubprogram* source = function->getSubprogram()) {
    kernel.location_.file = source->getFilename();
    kernel.location_.line = source->getLine();
  }

  ir::prune(module, [&](const GlobalValue& symbol) { return &symbol == function; });
  kernel.flush_subnormals_ = apply_subnormal_flushing(module);
  HEDDLE_TRY(library.link_into(module));
  kernel.target_.adopt(module);
  allow_for_other_threads(module);
  translate_scopes(module);
  narrow_convergence(module);
  ir::read_arguments_from_buffer(*function, Align(argument_alignment));
  kernel.finish_stage("kernel");
  return kernel;
}

Function& Kernel::function() const {
  const auto found = find_if(*module_, [](const Function& function) {
    return !function.isDeclaration() && !function.hasLocalLinkage();
  });
  HEDDLE_ASSERT(found != module_->end());
  return *found;
}

void Kernel::remark(const Instruction& instruction, std::string text) {
  if (!explain_)
    return;
  SourceLocation location = ir::location_of(instruction);
  remarks_.push_back({location.file.empty() ? location_ : std::move(location), std::move(text)});
}

void Kernel::remark(std::string text) {
  if (explain_)
    remarks_.push_back({location_, std::move(text)});
}

void Kernel::finish_stage(const char* stage) {
  ir::assert_valid(*module_, stage);
  if (explain_)
    listings_.push_back({fmt::format("{}.ll", stage), ir::to_text(*module_)});
}

Expected<CompiledKernel> Kernel::emit(Backend backend) {
  function().setName(entry_symbol);
  target_.adopt(*module_);
  finish_stage("final");
  if (explain_)
    listings_.push_back({"s", HEDDLE_TRY(emit_assembly(*module_, target_))});
  SharedObject object = HEDDLE_TRY(emit_shared_object(*module_, target_));

  // Unrolling and cloning repeat remarks.
  const auto key = [](const Remark& remark) {
    return std::tie(remark.location.file, remark.location.line, remark.text);
  };
  std::ranges::sort(remarks_, {}, key);
  remarks_.erase(std::ranges::unique(remarks_, {}, key).begin(), remarks_.end());

  return CompiledKernel{.backend = backend,
                        .object = std::move(object.bytes),
                        .stack_bytes = object.frame_bytes,
                        .flush_subnormals = flush_subnormals_,
                        .remarks = std::move(remarks_),
                        .listings = std::move(listings_)};
}

} // namespace heddle::host

#include "codegen/common/kernel.h"

#include "codegen/common/plain_numbers.h"
#include "ir/debug_info.h"
#include "ir/dialect.h"
#include "ir/module_io.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/image.h"
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>

namespace heddle::codegen {

using namespace llvm;

namespace {

/// That a `#pragma unroll` had no effect, say, is nothing for a running program to print.
struct OptimiserSilencer final : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    return isa<DiagnosticInfoOptimizationBase>(diagnostic) ||
           diagnostic.getKind() == DK_OptimizationFailure ||
           DiagnosticHandler::handleDiagnostics(diagnostic);
  }
};

bool orders_threads(const Instruction& instruction) {
  return ir::is_collective(instruction) || isa<FenceInst>(instruction) || instruction.isVolatile();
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

/// Clang calls every function convergent, which holds back optimisation of those that are not.
void narrow_convergence(Module& module) {
  const auto convergent = ir::functions_reaching(module, ir::is_collective);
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

Expected<Kernel> Kernel::open(ByteView image_bytes, const std::string& symbol, bool explain,
                              bool keeps_variables) {
  const Image image = HEDDLE_TRY(read_image(image_bytes));
  if (image.relocatable)
    return user_error(ErrorCode::InvalidImage, "relocatable device code must be linked to be run");

  Kernel kernel;
  kernel.explain_ = explain;
  kernel.context_ = std::make_unique<LLVMContext>();
  kernel.context_->setDiscardValueNames(!explain);
  kernel.context_->setDiagnosticHandler(std::make_unique<OptimiserSilencer>());
  kernel.module_ = HEDDLE_TRY(ir::read_bitcode_from(symbol, image.bitcode, *kernel.context_));
  Module& module = kernel.module();

  Function* function = module.getFunction(symbol);
  if (!function || function->isDeclaration() || !ir::is_kernel(*function))
    return user_error(ErrorCode::NotFound, "the image has no kernel '{}'", symbol);
  kernel.location_.function = ir::source_name(*function);
  if (const DISubprogram* source = function->getSubprogram()) {
    kernel.location_.file = source->getFilename();
    kernel.location_.line = source->getLine();
  }

  ir::prune(module, [&](const GlobalValue& value) { return &value == function; });
  expand_plain_numbers(module);
  if (!keeps_variables && ir::has_variable_names(module))
    stripNonLineTableDebugInfo(module);
  return kernel;
}

Status Kernel::complete(const ir::DeviceLibrary& library) {
  HEDDLE_TRY(library.link_into(*module_));
  allow_for_other_threads(*module_);
  narrow_convergence(*module_);
  return {};
}

Function& Kernel::function() const {
  const auto found = find_if(*module_, [](const Function& function) {
    return !function.isDeclaration() && !function.hasLocalLinkage();
  });
  HEDDLE_ASSERT(found != module_->end());
  return *found;
}

void Kernel::remark(const Instruction& instruction, std::string text, std::string_view advice) {
  if (!explain_)
    return;
  SourceLocation location = ir::location_of(instruction);
  remarks_.push_back({location.file.empty() ? location_ : std::move(location), std::move(text),
                      std::string(advice)});
}

void Kernel::remark(std::string text, std::string_view advice) {
  if (explain_)
    remarks_.push_back({location_, std::move(text), std::string(advice)});
}

void Kernel::finish_stage(const char* stage) {
  ir::assert_valid(*module_, stage);
  if (explain_)
    listings_.push_back({fmt::format("{}.ll", stage), ir::to_text(*module_)});
}

std::vector<Remark> Kernel::take_remarks() {
  // Unrolling and cloning repeat remarks.
  const auto key = [](const Remark& remark) {
    return std::tie(remark.location.file, remark.location.line, remark.text);
  };
  std::ranges::sort(remarks_, {}, key);
  remarks_.erase(std::ranges::unique(remarks_, {}, key).begin(), remarks_.end());
  return std::move(remarks_);
}

} // namespace heddle::codegen

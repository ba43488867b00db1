#include "codegen/nvptx/variables.h"

#include "codegen/gpu/lowering.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/ptx.h"

#include <llvm/Analysis/ValueTracking.h>

namespace heddle::nvptx {

using namespace llvm;

namespace {

void mark_constant_loads(Module& module) {
  for (LoadInst* load : ir::collect<LoadInst>(module))
    if (const auto* variable =
            dyn_cast<GlobalVariable>(getUnderlyingObject(load->getPointerOperand()));
        variable && variable->isConstant() && load->isSimple())
      ir::mark_invariant(*load);
}

GlobalVariable* define_table(Module& module, unsigned entries) {
  auto* type = ArrayType::get(PointerType::getUnqual(module.getContext()), entries);
  return new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::ExternalLinkage,
                            Constant::getNullValue(type), ptx::variable_table_symbol, nullptr,
                            GlobalValue::NotThreadLocal, to_underlying(ir::Space::Constant),
                            /*isExternallyInitialized=*/true);
}

} // namespace

void move_constants_to_global(Module& module) {
  for (GlobalVariable& variable : make_early_inc_range(module.globals()))
    if (ir::is_in(variable, ir::Space::Constant) && ir::variable_number(variable))
      gpu::move_to_space(variable, to_underlying(ir::Space::Global));
}

void place_variables(Module& module) {
  for (GlobalVariable& variable : module.globals()) {
    if (ir::is_in(variable, ir::Space::Shared) && variable.getName() != ir::dynamic_shared_name) {
      variable.setInitializer(UndefValue::get(variable.getValueType()));
      variable.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  const unsigned entries = gpu::variable_table_size(module);
  if (entries == 0)
    return;
  mark_constant_loads(module);
  GlobalVariable* table = define_table(module, entries);
  gpu::lower_variables(module, [&](IRBuilderBase& builder) {
    return builder.CreateAddrSpaceCast(table, builder.getPtrTy());
  });
}

} // namespace heddle::nvptx

#include "codegen/reference/debugging.h"

#include "ir/debug_info.h"
#include "ir/rewrite.h"

using namespace llvm;

namespace heddle::reference {
namespace {

void add_locals(Function& function, DISubprogram& source) {
  Module& module = *function.getParent();
  DIBuilder names(module, /*AllowUnresolved=*/false, source.getUnit());
  IRBuilder<> builder(&function.getEntryBlock().front());
  builder.SetCurrentDebugLocation({});
  const auto declare = [&](Value* storage, StringRef name, DIType* type,
                           ArrayRef<std::uint64_t> path) {
    names.insertDeclare(
        storage, names.createAutoVariable(&source, name, source.getFile(), source.getLine(), type),
        names.createExpression(path),
        DILocation::get(module.getContext(), source.getLine(), 0, &source),
        builder.GetInsertPoint());
  };

  DIType* position = ir::describe_position(names);
  for (const auto& [name, op] : ir::builtin_variables) {
    Value* copy = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), 3));
    for (const unsigned axis : seq(3U))
      builder.CreateStore(ir::emit(builder, op, builder.getInt32(axis)),
                          builder.CreateConstGEP1_32(builder.getInt32Ty(), copy, axis));
    declare(copy, name, position, {});
  }

  for (GlobalVariable& variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression*, 1> descriptions;
    variable.getDebugInfo(descriptions);
    if (descriptions.empty() ||
        !(ir::is_in(variable, ir::Space::Shared) || ir::variable_number(variable)))
      continue;
    const DIGlobalVariable& described = *descriptions.front()->getVariable();
    if (const auto* owner = dyn_cast_or_null<DILocalScope>(described.getScope());
        owner && owner->getSubprogram() != &source)
      continue;
    Value* address = builder.CreateAlloca(variable.getType());
    builder.CreateStore(&variable, address);
    declare(address, described.getName(), described.getType(), dwarf::DW_OP_deref);
  }
}

} // namespace

void prepare_for_debugger(Module& module) {
  ir::run_passes(module, "always-inline,globaldce");
  for (Function* function : to_vector(make_pointer_range(module))) {
    if (function->isDeclaration())
      continue;
    if (DISubprogram* source = function->getSubprogram())
      add_locals(*function, *source);
    for (const Attribute::AttrKind wish :
         {Attribute::AlwaysInline, Attribute::MinSize, Attribute::OptimizeForSize})
      function->removeFnAttr(wish);
    function->addFnAttr(Attribute::NoInline);
    function->addFnAttr(Attribute::OptimizeNone);
    function->addFnAttr("frame-pointer", "all");
  }

  // The variables that the locals stand for have no place of their own.
  for (DICompileUnit* unit : module.debug_compile_units())
    unit->replaceGlobalVariables({});
  for (GlobalVariable& variable : module.globals())
    variable.eraseMetadata(LLVMContext::MD_dbg);
}

} // namespace heddle::reference

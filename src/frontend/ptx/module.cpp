#include "frontend/ptx/module.h"

#include "frontend/ptx/parse/module.h"
#include "frontend/ptx/pointers.h"
#include "frontend/ptx/routines.h"
#include "frontend/ptx/system_calls.h"
#include "frontend/ptx/variables.h"
#include "ir/dialect.h"
#include "ir/module_io.h"
#include "ir/rewrite.h"
#include "protocol/child_queue.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace heddle::ptx {
namespace {

class ModuleTranslator {
public:
  ModuleTranslator(const ModuleSyntax& syntax, llvm::Module& module)
      : syntax_(syntax), module_(module) {}

  /// Everything is declared first, so that anything may refer to what follows it.
  Status run() {
    for (const Routine& routine : syntax_.routines)
      HEDDLE_TRY(declare(routine));
    for (const Alias& alias : syntax_.aliases)
      HEDDLE_TRY(declare(alias));
    // A definition takes the place of an .extern declaration in the same module.
    for (const bool is_external : {false, true})
      for (const Declaration& variable : syntax_.variables)
        if ((variable.linkage == Linkage::External) == is_external)
          HEDDLE_TRY(declare(variable));

    const auto find_symbol = [this](StringRef name) {
      return symbols_.contains(name) ? &symbols_.at(name) : nullptr;
    };
    for (const Declaration& variable : syntax_.variables)
      HEDDLE_TRY(initialise(symbols_.at(variable.name), variable, find_symbol));
    LineTable lines(module_, syntax_.files);
    for (const Routine& routine : syntax_.routines)
      if (routine.body)
        HEDDLE_TRY(define(routine, lines));
    keep_for_host();
    return {};
  }

private:
  Status declare(const Routine& routine) {
    llvm::FunctionType* type = type_of(routine, module_.getContext());
    if (const llvm::Function* earlier = function_named(routine.name))
      return earlier->getFunctionType() == type
                 ? Status()
                 : fault_at(routine.line, "'{}' was declared with other parameters",
                            routine.name.str());
    auto* function = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage,
                                            name_in_module(routine.name), module_);
    function->addFnAttr(declared_at_attribute, place(routine.line));
    symbols_[routine.name] = {function};
    return {};
  }

  Status declare(const Alias& alias) {
    const llvm::Function* declared = function_named(alias.name);
    llvm::Function* target = function_named(alias.target);
    if (!declared || !target || declared->getFunctionType() != target->getFunctionType())
      return fault_at(alias.line, "'{}' and '{}' must be functions with the same parameters",
                      alias.name.str(), alias.target.str());
    symbols_[alias.name] = {target};
    return {};
  }

  Status declare(const Declaration& variable) {
    if (variable.space < StateSpace::Shared)
      return fault_at(variable.line, "'{}' must be .global, .const or .shared, outside a function",
                      variable.name.str());
    if (symbols_.contains(variable.name))
      return variable.linkage == Linkage::External && !function_named(variable.name)
                 ? Status()
                 : defined_twice(variable.line, variable.name);
    const Symbol& symbol = symbols_[variable.name] =
        HEDDLE_TRY(define_in_module(variable, module_));
    llvm::cast<llvm::GlobalVariable>(symbol.address->stripPointerCasts())
        ->addAttribute(declared_at_attribute, place(variable.line));
    return {};
  }

  Status define(const Routine& routine, LineTable& lines) {
    llvm::Function& function = *function_named(routine.name);
    if (!function.isDeclaration())
      return defined_twice(routine.line, routine.name);
    return define_routine(function, routine, symbols_, lines);
  }

  /// The host may ask for a kernel or a variable that is not .visible, which the linker would drop.
  void keep_for_host() {
    llvm::SmallVector<llvm::GlobalValue*> kept;
    for (llvm::GlobalValue& symbol : module_.global_values())
      if (symbol.hasLocalLinkage())
        kept.push_back(&symbol);
    llvm::appendToCompilerUsed(module_, kept);
  }

  llvm::Function* function_named(StringRef name) const {
    return llvm::dyn_cast_if_present<llvm::Function>(symbols_.lookup(name).address);
  }

  std::string place(unsigned line) const {
    return fmt::format("{}:{}", module_.getSourceFileName(), line);
  }

  static Status defined_twice(unsigned line, StringRef name) {
    return fault_at(line, "'{}' is defined twice", name.str());
  }

  const ModuleSyntax& syntax_;
  llvm::Module& module_;
  Symbols symbols_;
};

Expected<Translation> translate_text(const PtxModule& source, llvm::LLVMContext& context) {
  const ModuleSyntax syntax = HEDDLE_TRY(parse_module(source.text));
  auto module = std::make_unique<llvm::Module>(source.name, context);
  ir::use_kernel_layout(*module);
  HEDDLE_TRY(ModuleTranslator(syntax, *module).run());
  ir::assert_valid(*module, "reading PTX");
  return Translation{std::move(module), syntax.architecture};
}

/// Where `symbol` was declared, if it is PTX's own and lacks a definition that it needs.
llvm::Attribute missing_definition(const llvm::GlobalObject& symbol) {
  if (!symbol.isDeclaration() || symbol.use_empty() || symbol.getName() == children::queue_symbol)
    return {};
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&symbol))
    return function->getFnAttribute(declared_at_attribute);
  const auto& variable = llvm::cast<llvm::GlobalVariable>(symbol);
  return ir::is_in(variable, ir::Space::Shared) ? llvm::Attribute()
                                                : variable.getAttribute(declared_at_attribute);
}

} // namespace

Expected<Translation> translate_module(const PtxModule& source, llvm::LLVMContext& context) {
  return translate_text(source, context).map_error([&](Error error) {
    error.message =
        fmt::format("{}:{}: error: {}", source.name, error.location.line, error.message);
    return error;
  });
}

Status finish_program(llvm::Module& program) {
  HEDDLE_TRY(lower_system_calls(program));
  for (const llvm::GlobalObject& symbol : program.global_objects())
    if (const llvm::Attribute place = missing_definition(symbol); place.isValid())
      return user_error(ErrorCode::InvalidPtx, "{}: error: no module defines '{}'",
                        place.getValueAsString().str(), symbol.getName().str());
  for (llvm::Function& function : program) {
    if (function.isDeclaration())
      continue;
    llvm::removeUnreachableBlocks(function);
    ir::run_passes(function, "sroa<preserve-cfg>");
    recover_pointers(function);
    ir::run_passes(function, "adce");
  }
  return {};
}

} // namespace heddle::ptx

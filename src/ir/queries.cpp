#include "ir/queries.h"

#include "ir/dialect.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace heddle::ir {

using namespace llvm;

std::string source_name(const GlobalValue& symbol) {
  const auto* function = dyn_cast<Function>(&symbol);
  return function && !title_of(*function).empty() ? title_of(*function).str()
                                                  : source_name(symbol.getName());
}

std::string source_name(StringRef symbol) {
  std::string name;
  return nonMicrosoftDemangle(symbol, name, true, /*ParseParams=*/false) ? name : symbol.str();
}

AtomicOrdering ordering_of(const Instruction& instruction) {
  return TypeSwitch<const Instruction*, AtomicOrdering>(&instruction)
      .Case<FenceInst, LoadInst, StoreInst, AtomicRMWInst>(
          [](auto* each) { return each->getOrdering(); })
      .Case([](const AtomicCmpXchgInst* exchange) { return exchange->getMergedOrdering(); })
      .Default(AtomicOrdering::NotAtomic);
}

bool is_own_header(StringRef file) {
  return file.contains("include/heddle/") || file.contains("include/compat/") ||
         file.contains("include/cuda_wrappers/") || file.contains("include/c++/");
}

SourceLocation location_of(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc();
  if (!location)
    return {.function = source_name(*instruction.getFunction())};
  while (is_own_header(location->getFilename()) && location->getInlinedAt())
    location = location->getInlinedAt();
  const DISubprogram* function = location->getScope()->getSubprogram();
  return {.function = function->getName().str(),
          .file = location->getFilename().str(),
          .line = location->getLine() ? location->getLine() : function->getLine()};
}

SetVector<GlobalObject*> reachable_from(GlobalObject& root) {
  SetVector<Constant*> seen;
  const auto visit_operands = [&](User& user) {
    for (Value* operand : user.operands())
      if (auto* constant = dyn_cast<Constant>(operand); constant && !isa<ConstantData>(constant))
        seen.insert(constant);
  };
  SetVector<GlobalObject*> reached;
  seen.insert(&root);
  for (std::size_t next = 0; next < seen.size(); ++next) {
    Constant* constant = seen[next];
    if (auto* object = dyn_cast<GlobalObject>(constant))
      reached.insert(object);
    if (auto* function = dyn_cast<Function>(constant))
      for_each(instructions(*function), visit_operands);
    else
      visit_operands(*constant);
  }
  return reached;
}

DenseSet<const Function*> functions_reaching(const Module& module,
                                             function_ref<bool(const Instruction&)> matches) {
  SetVector<const Function*> found;
  for (const Function& function : module)
    if (any_of(instructions(function), matches))
      found.insert(&function);
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const User* user : found[next]->users())
      if (const auto* call = dyn_cast<CallInst>(user))
        found.insert(call->getFunction());
  return {found.begin(), found.end()};
}

} // namespace heddle::ir

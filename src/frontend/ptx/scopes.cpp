#include "frontend/ptx/scopes.h"

namespace heddle::ptx {

bool Scopes::close() {
  if (scopes_.size() == 1)
    return false;
  scopes_.pop_back();
  return true;
}

void Scopes::declare(const Declaration& declaration, llvm::Type* type) {
  if (declaration.count)
    scopes_.back().families[declaration.name] = {type, *declaration.count};
  else
    declare(declaration.name, type);
}

llvm::AllocaInst* Scopes::declare(llvm::StringRef name, llvm::Type* type) {
  return scopes_.back().registers[name] = allocate(type);
}

void Scopes::declare_label(llvm::StringRef name, llvm::BasicBlock* block) {
  scopes_.back().labels[name] = block;
}

llvm::AllocaInst* Scopes::find_register(llvm::StringRef name) {
  const llvm::StringRef stem = name.rtrim("0123456789");
  for (Scope& scope : llvm::reverse(scopes_)) {
    if (llvm::AllocaInst* found = scope.registers.lookup(name))
      return found;
    const auto family = scope.families.find(stem);
    if (unsigned number = 0; family != scope.families.end() &&
                             !name.substr(stem.size()).getAsInteger(10, number) &&
                             number < family->second.count)
      return scope.registers[name] = allocate(family->second.type);
  }
  return nullptr;
}

llvm::BasicBlock* Scopes::find_label(llvm::StringRef name) const {
  for (const Scope& scope : llvm::reverse(scopes_))
    if (llvm::BasicBlock* found = scope.labels.lookup(name))
      return found;
  return nullptr;
}

llvm::AllocaInst* Scopes::allocate(llvm::Type* type) const {
  llvm::IRBuilder<> builder(&function_.getEntryBlock().front());
  builder.SetCurrentDebugLocation({});
  llvm::AllocaInst* variable = builder.CreateAlloca(type);
  // PTX may read a register that it never wrote, as long as the value goes unused.
  builder.CreateStore(llvm::Constant::getNullValue(type), variable);
  return variable;
}

} // namespace heddle::ptx

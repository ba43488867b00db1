#include "frontend/ptx/scopes.h"

#include "frontend/ptx/variables.h"

namespace heddle::ptx {

bool Scopes::close() {
  if (scopes_.size() == 1)
    return false;
  scopes_.pop_back();
  return true;
}

Status Scopes::declare(const Declaration& declaration) {
  if (declaration.space == StateSpace::Register) {
    declare_registers(declaration);
    return {};
  }
  if (declaration.space <= StateSpace::Local) {
    declare(declaration.name, define_in_frame(declaration, function_));
    return {};
  }
  const Symbol variable = HEDDLE_TRY(define_in_module(declaration, *function_.getParent()));
  llvm::cast<llvm::GlobalVariable>(variable.address->stripPointerCasts())
      ->setExternallyInitialized(false);
  declare(declaration.name, variable);
  return initialise(variable, declaration, [this](StringRef name) { return find_symbol(name); });
}

void Scopes::declare_registers(const Declaration& declaration) {
  Scope& scope = scopes_.back();
  llvm::Type* type = declaration.type.in_llvm(function_.getContext());
  if (declaration.count) {
    scope.families[declaration.name] = {type, *declaration.count};
  } else if (declaration.lanes == 1) {
    declare(declaration.name, type);
  } else {
    std::vector<Operand>& lanes = scope.vectors[declaration.name] = {};
    for (const unsigned lane : llvm::seq(declaration.lanes)) {
      const auto named = scope.registers.insert_or_assign(
          fmt::format("{}.{}", declaration.name.str(), lane), allocate(type));
      lanes.push_back({.kind = Operand::Kind::Name, .name = named.first->getKey()});
    }
  }
}

llvm::AllocaInst* Scopes::declare(StringRef name, llvm::Type* type) {
  return scopes_.back().registers[name] = allocate(type);
}

void Scopes::declare_label(StringRef name, llvm::BasicBlock* block) {
  scopes_.back().labels[name] = block;
}

llvm::AllocaInst* Scopes::Scope::find_register(StringRef name, const Scopes& owner) {
  if (llvm::AllocaInst* found = registers.lookup(name))
    return found;
  // A family's name may itself end in digits.
  constexpr std::size_t longest_number = 10;
  unsigned number = 0;
  for (std::size_t digits = 1; digits <= std::min(name.size(), longest_number) &&
                               !name.take_back(digits).getAsInteger(10, number);
       ++digits)
    if (const auto family = families.find(name.drop_back(digits));
        family != families.end() && number < family->second.count)
      return registers[name] = owner.allocate(family->second.type);
  return nullptr;
}

llvm::AllocaInst* Scopes::find_register(StringRef name) {
  for (Scope& scope : llvm::reverse(scopes_)) {
    if (scope.symbols.contains(name))
      return nullptr;
    if (llvm::AllocaInst* found = scope.find_register(name, *this))
      return found;
  }
  return nullptr;
}

const Symbol* Scopes::find_symbol(StringRef name) {
  if (find_register(name))
    return nullptr;
  for (const Scope& scope : llvm::reverse(scopes_))
    if (const auto found = scope.symbols.find(name); found != scope.symbols.end())
      return &found->second;
  return module_ && module_->contains(name) ? &module_->at(name) : nullptr;
}

llvm::BasicBlock* Scopes::find_label(StringRef name) const {
  for (const Scope& scope : llvm::reverse(scopes_))
    if (llvm::BasicBlock* found = scope.labels.lookup(name))
      return found;
  return nullptr;
}

const BranchTargets* Scopes::find_targets(StringRef name) const {
  for (const Scope& scope : llvm::reverse(scopes_))
    if (const BranchTargets* found = scope.target_lists.lookup(name))
      return found;
  return nullptr;
}

void Scopes::expand_vectors(Operand& operand) const {
  for (Operand& part : operand.parts)
    expand_vectors(part);
  if (operand.kind != Operand::Kind::Name)
    return;
  for (const Scope& scope : llvm::reverse(scopes_)) {
    if (scope.registers.contains(operand.name) || scope.symbols.contains(operand.name))
      return;
    const auto found = scope.vectors.find(operand.name);
    if (found == scope.vectors.end())
      continue;
    const std::size_t position = StringRef("xyzwrgba").find(operand.selector);
    if (operand.selector.empty())
      operand = {.kind = Operand::Kind::Vector, .parts = found->second};
    else if (operand.selector.size() == 1 && position != StringRef::npos &&
             position % 4 < found->second.size())
      operand = found->second[position % 4];
    return;
  }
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

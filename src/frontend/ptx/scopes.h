#pragma once

#include "frontend/ptx/syntax.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Instructions.h>

namespace heddle::ptx {

/// The registers and labels that are in sight at one point of a function. A register is an alloca.
class Scopes {
public:
  explicit Scopes(llvm::Function& function) : function_(function), scopes_(1) {}

  void open() { scopes_.emplace_back(); }
  /// False if none is open.
  bool close();

  void declare(const Declaration& declaration, llvm::Type* type);
  /// Declares one register, and gives it.
  llvm::AllocaInst* declare(llvm::StringRef name, llvm::Type* type);
  void declare_label(llvm::StringRef name, llvm::BasicBlock* block);

  // Each gives null for a name that is not declared.
  llvm::AllocaInst* find_register(llvm::StringRef name);
  llvm::BasicBlock* find_label(llvm::StringRef name) const;

private:
  struct Family {
    llvm::Type* type;
    unsigned count;
  };

  struct Scope {
    llvm::StringMap<llvm::AllocaInst*> registers;
    llvm::StringMap<Family> families; ///< A member is made when it is first used.
    llvm::StringMap<llvm::BasicBlock*> labels;
  };

  llvm::AllocaInst* allocate(llvm::Type* type) const;

  llvm::Function& function_;
  std::vector<Scope> scopes_;
};

} // namespace heddle::ptx

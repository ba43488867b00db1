// Variables outside the registers. Each is an array of bytes.
#pragma once

#include "frontend/ptx/scopes.h"

#include <llvm/IR/Module.h>

namespace heddle::ptx {

/// The name in kernel IR of a variable or a function. It keeps clear of the dialect's.
std::string name_in_module(StringRef name);
llvm::GlobalValue::LinkageTypes linkage_in_module(Linkage linkage);

/// A .local or .param variable.
Symbol define_in_frame(const Declaration& declaration, llvm::Function& function);

/// A .shared, .global or .const variable, without its initial value.
Expected<Symbol> define_in_module(const Declaration& declaration, llvm::Module& module);

Status initialise(const Symbol& variable, const Declaration& declaration,
                  llvm::function_ref<const Symbol*(StringRef)> find_symbol);

/// Tells where something that another module must define was declared.
inline constexpr llvm::StringLiteral declared_at_attribute = "heddle.declared-at";

} // namespace heddle::ptx

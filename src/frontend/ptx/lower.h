#pragma once

#include "frontend/ptx/scopes.h"

namespace heddle::ptx {

/// Emits kernel IR for `statements` just before `position`, with its source location.
///
/// Leaves: placeholders for the carry flag and for `exit`; see thread_state.h.
Status lower_statements(llvm::ArrayRef<Statement> statements, Scopes& scopes,
                        llvm::Instruction& position);

} // namespace heddle::ptx

#pragma once

#include "codegen/amdgpu/bindings.h"

namespace heddle::amdgpu {

/// Turns the dialect into AMD's instructions. Threads fill wavefronts in order, so a wavefront of
/// 64 lanes is two whole warps, and each half sees only itself.
///
/// Needs:  no Print, FailAssertion, Allocate or Deallocate.
/// Leaves: no Op; atomics and fences with AMD's scopes.
void lower_operations(llvm::Module& module, unsigned wavefront_lanes,
                      const BindingsVariable& bindings);

} // namespace heddle::amdgpu

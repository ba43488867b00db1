#pragma once

#include "codegen/common/kernel.h"
#include "codegen/spirv/target.h"

namespace heddle::spirv {

/// Reduces the ways of touching memory to loads, stores, and SPIR-V's atomics on integers.
///
/// Leaves: no memcpy, memmove or memset. Atomics and fences are builtins; an atomic's first
///         argument is still a pointer of kernel IR.
Status expand_accesses(codegen::Kernel& kernel, const Abilities& abilities);

} // namespace heddle::spirv

#pragma once

#include "codegen/common/kernel.h"
#include "codegen/spirv/target.h"

namespace heddle::spirv {

/// Refuses what is left that the device, or LLVM's back end, cannot do. That back end aborts on
/// what it dislikes, so this lets through only what it is known to handle.
Status check_plain(const codegen::Kernel& kernel, const Abilities& abilities);

/// Leaves the kernel fit for nothing else.
Expected<Bytes> emit_spirv(codegen::Kernel& kernel, bool uses_sub_groups);

} // namespace heddle::spirv

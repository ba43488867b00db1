#pragma once

#include "protocol/ptx.h"

#include <llvm/Target/TargetMachine.h>

namespace heddle::nvptx {

/// For the newest architecture that the GPU includes and the PTX version can name. The driver
/// compiles that for any later GPU.
std::unique_ptr<llvm::TargetMachine> make_machine(const ptx::Target& target);

} // namespace heddle::nvptx

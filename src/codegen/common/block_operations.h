#pragma once

#include <llvm/IR/IntrinsicInst.h>

namespace heddle::codegen {

/// Replaces a memcpy, memmove or memset with loads and stores, if its length is known, and is short
/// or involves a local array.
void expand_block_operation(llvm::MemIntrinsic& operation);

} // namespace heddle::codegen

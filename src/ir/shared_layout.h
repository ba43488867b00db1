#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

namespace heddle::ir {

/// Where a kernel's __shared__ variables lie in its block's shared memory.
struct SharedLayout {
  llvm::MapVector<llvm::GlobalVariable*, std::uint64_t> offsets;
  std::uint64_t static_bytes = 0;
  std::uint64_t dynamic_offset = 0;
};

/// Lays out the variables that `kernel` reaches, each on a multiple of `least_alignment` if it is
/// at least that large.
SharedLayout lay_out_shared(llvm::Function& kernel, llvm::Align least_alignment = llvm::Align(1));

} // namespace heddle::ir

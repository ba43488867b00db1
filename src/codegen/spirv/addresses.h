// A CUDA pointer may point anywhere. An OpenCL pointer has one storage class, or else is generic,
// which devices need not offer and LLVM's back end often fails to type. So a pointer becomes two
// integers, a base and an offset, and is a pointer again only for the instant of an access. Their
// sum is the address: the device's own for global memory, and otherwise a tag in the top byte plus
// the position in the block's shared memory or the thread's frame.
#pragma once

#include "codegen/common/kernel.h"

namespace heddle::spirv {

/// Declarations that stand for the pointers of a LaunchHeader, and for the header itself.
struct LaunchSymbols {
  /// Finds them, or declares any that `module` lacks.
  explicit LaunchSymbols(llvm::Module& module);

  llvm::GlobalVariable* header;
  llvm::GlobalVariable* reports;
  llvm::GlobalVariable* variables;
  llvm::GlobalVariable* constants;
};

/// Gives the kernel the parameters of opencl_abi.h, and tells `result` how much memory it needs.
///
/// Needs:  only scalars; only loads, stores and builtins that touch memory; no variables but shared
///         ones and the LaunchSymbols.
/// Leaves: no variable; at most one alloca; pointers only from a base and an offset to an access.
///         An access whose storage class is not known tests the tag.
Status lower_addresses(codegen::Kernel& kernel, GpuKernel& result);

} // namespace heddle::spirv

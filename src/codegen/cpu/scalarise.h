#pragma once

#include <llvm/IR/Function.h>

namespace heddle::cpu {

/// Breaks a thread's own vectors and block copies into scalars, since each scalar is about to
/// become a vector across threads, and drops hints that speak of one thread only.
///
/// Leaves: memcpy and memset only where the length is unknown or no local array is involved. These,
///         like any vector that remains, are run lane by lane.
void scalarise(llvm::Function& kernel);

} // namespace heddle::cpu

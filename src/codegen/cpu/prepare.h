#pragma once

#include "codegen/host/kernel.h"

namespace heddle::cpu {

/// Makes of a kernel one optimised scalar function, for one thread.
///
/// Needs:  a freshly opened kernel.
/// Leaves: what `specialisation` fixes folded in; every call inlined but for recursion, the device
///         library's rare paths and very large functions; ShuffleIndex as the only shuffle, with
///         its final source lane; no barrier that votes.
void prepare(host::Kernel& kernel, const Specialisation& specialisation,
             const Refinement& refinement);

/// Lets each path that ends the launch, such as a failed assertion, seem to rejoin the one that it
/// left. No thread comes back from it, so the branch to it need not count as a thread's exit.
void rejoin_fatal_paths(llvm::Function& kernel);

} // namespace heddle::cpu

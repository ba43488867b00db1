#pragma once

#include "codegen/cpu/gang.h"

namespace heddle::cpu {

/// Moves the local variables that could not become registers into the block's scratch memory.
/// Where all uses of an array are in sight, the lanes' copies are interleaved, so that an index
/// that is the same in every lane gives one contiguous access:
///
///     apart:        a0 b0 c0 | a1 b1 c1 | a2 b2 c2 ...
///     interleaved:  a0 a1 a2 ... | b0 b1 b2 ... | c0 c1 c2 ...
///
/// Needs:  allocas of fixed size. `gangs_overlap` if a gang may stop before it has finished.
/// Leaves: no allocas. Returns the bytes of scratch memory.
std::uint64_t lower_private_memory(llvm::Function& kernel, const GangLayout& layout,
                                   bool gangs_overlap);

} // namespace heddle::cpu

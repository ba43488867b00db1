#pragma once

#include <llvm/IR/Module.h>

namespace heddle::codegen {

/// Plain C++ has arithmetic for which LLVM would call the host's libraries: on _Float16, and
/// rounding to an integer. This spells it in terms that every device has.
///
/// Needs:  the device library not yet linked.
/// Leaves: half as a type that is only moved; the library's conversions do the rest.
void expand_plain_numbers(llvm::Module& module);

} // namespace heddle::codegen

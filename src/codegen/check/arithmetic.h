#pragma once

#include "codegen/check/prober.h"

namespace heddle::check {

/// Probes for signed overflow, division by zero and oversized shifts.
///
/// Needs: code that has not been optimised, where each operation runs only if the source says so.
void test_arithmetic(llvm::Function& function, Prober& prober);

} // namespace heddle::check

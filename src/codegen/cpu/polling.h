#pragma once

#include "codegen/host/kernel.h"

namespace heddle::cpu {

/// Puts a Yield marker on the back edge of each loop that may be waiting for another thread: one
/// whose exit depends on a volatile or atomic read. A loop that retries a compare-and-swap with the
/// value it saw is not waiting, since some lane wins each round.
void yield_in_polling_loops(host::Kernel& kernel);

} // namespace heddle::cpu

#pragma once

#include "support/process.h"

namespace heddle {

/// Builds a program, unless the cache holds it and nothing that it was built from has changed, and
/// becomes that program. Returns only on failure.
Status build_and_run(const Arguments& compiler_arguments, Arguments program_arguments);

} // namespace heddle

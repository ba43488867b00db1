#pragma once

#include <clang/Lex/Preprocessor.h>

namespace heddle::dialect {

/// Mends each of the user's files before it is read, keeping every token's line and column:
///
/// - `k << <g, b>> >()`, as some editors space a launch.
/// - `#pragma unroll` before something other than a loop, or with a negative count.
void mend_source_files(clang::Preprocessor& preprocessor);

} // namespace heddle::dialect

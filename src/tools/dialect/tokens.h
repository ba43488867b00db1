#pragma once

#include <clang/Sema/Sema.h>

namespace heddle::dialect {

/// Sees each token on its way to the parser, to allow:
///
/// - A single '%' before a register's name in `asm`.
/// - A device function under `sizeof` or `decltype` in a host function.
///
/// It also closes the prelude's `#pragma clang attribute` at the end of the file.
void watch_tokens(clang::Sema& sema);

} // namespace heddle::dialect

// A loop's body is copied to the device byte by byte, and each index has its own copy. These report
// what would be wrong if it were.
#pragma once

#include <clang/AST/DeclCXX.h>

namespace heddle::native_source {

/// Reports references, `this`, and objects that own something, anywhere within `body`.
void check_captures(const clang::CXXRecordDecl& body);

/// Reports assignments by which a mutable lambda or a functor changes itself.
void check_writes(const clang::CXXRecordDecl& callable);

/// Clang refuses such an assignment in any other lambda, but does not say which capture is to
/// blame.
void explain_refused_writes(const clang::FunctionDecl& function);

} // namespace heddle::native_source

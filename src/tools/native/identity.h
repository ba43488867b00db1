// The host finds a kernel by its mangled name, in which a lambda is only a number. If one pass sees
// a lambda or a member that the other does not, a name could select the wrong code or read the
// wrong bytes. So the passes compare what they mean by each name.
#pragma once

#include <clang/AST/DeclCXX.h>

#include <string>

namespace heddle::native_source {

/// The first of the user's lambdas or classes within `body`, or else its innermost lambda.
const clang::CXXRecordDecl& author_of(const clang::CXXRecordDecl& body);

/// What messages call the kernel that runs `body`, such as "loop at main.cpp:12".
std::string title_of(const clang::CXXRecordDecl& body);

/// A digest of a kernel's name, and of the source position and layout of every type that its body
/// holds or points to. It is empty if the name depends on the order in which Clang made code.
std::string identity_of(const clang::FunctionDecl& kernel, const clang::CXXRecordDecl& body);

} // namespace heddle::native_source

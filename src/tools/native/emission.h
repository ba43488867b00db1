// Clang's device pass may call host functions, but was not made to choose well among them.
#pragma once

#include <clang/AST/DeclCXX.h>

namespace heddle::native_source {

/// Has the device pass make code for a host function only if device code reaches it. Under -rdc
/// another file might, so only those that Clang cannot compile for a device are left out.
void emit_only_if_reached(clang::FunctionDecl& function);

/// Has the device pass fill a class's table of virtual functions, which it would leave empty.
void emit_virtual_functions(const clang::CXXRecordDecl& record);

} // namespace heddle::native_source

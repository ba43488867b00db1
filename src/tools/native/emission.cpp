#include "emission.h"

#include "syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

namespace heddle::native_source {

using namespace clang;

void emit_only_if_reached(FunctionDecl& function) {
  if (function.hasAttr<CUDADeviceAttr>() || function.hasAttr<CUDAGlobalAttr>())
    return;
  bool launches = false;
  for_each_statement(function.getBody(), [&](const Stmt& statement) {
    launches |= isa<CUDAKernelCallExpr>(statement);
  });
  if (launches)
    function.addAttr(CUDAHostAttr::CreateImplicit(function.getASTContext()));
  else if (!function.getASTContext().getLangOpts().GPURelocatableDeviceCode)
    function.setImplicitlyInline();
}

void emit_virtual_functions(const CXXRecordDecl& record) {
  for (CXXMethodDecl* method : record.methods())
    if (method->isVirtual() && !method->hasAttr<CUDADeviceAttr>() &&
        !method->hasAttr<CUDAHostAttr>()) {
      method->addAttr(CUDADeviceAttr::CreateImplicit(record.getASTContext()));
      method->addAttr(CUDAHostAttr::CreateImplicit(record.getASTContext()));
    }
  for (const CXXBaseSpecifier& base : record.bases())
    emit_virtual_functions(*class_of(base.getType()));
}

} // namespace heddle::native_source

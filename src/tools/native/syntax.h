// Small questions about Clang's syntax tree, and a way to complain of it.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace heddle::native_source {

template <unsigned length>
clang::DiagnosticBuilder report(const clang::ASTContext& context,
                                clang::DiagnosticsEngine::Level level, clang::SourceLocation where,
                                const char (&format)[length]) {
  clang::DiagnosticsEngine& diagnostics = context.getDiagnostics();
  return diagnostics.Report(where, diagnostics.getCustomDiagID(level, format));
}

inline bool is_users(const clang::Decl& declaration) {
  return !declaration.getASTContext().getSourceManager().isInSystemHeader(
      declaration.getLocation());
}

/// Whether it is declared anywhere within the namespace sycl.
inline bool is_sycl(const clang::NamedDecl& declaration) {
  return declaration.getQualifiedNameAsString().starts_with("sycl::");
}

/// Null unless `type` is a complete class, or an array of them.
inline const clang::CXXRecordDecl* class_of(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record ? record->getDefinition() : nullptr;
}

inline clang::DeclContextLookupResult call_operators_of(const clang::CXXRecordDecl& record) {
  return record.lookup(record.getASTContext().DeclarationNames.getCXXOperatorName(clang::OO_Call));
}

/// Null unless the field belongs to a lambda.
inline const clang::LambdaCapture* capture_in(const clang::FieldDecl& field) {
  const auto* owner = llvm::cast<clang::CXXRecordDecl>(field.getParent());
  return owner->isLambda() ? owner->getCapture(field.getFieldIndex()) : nullptr;
}

/// Calls `visit` for `record` and then for each class within it, in order.
inline void for_each_part(const clang::CXXRecordDecl& record,
                          llvm::function_ref<void(const clang::CXXRecordDecl&)> visit) {
  visit(record);
  for (const clang::CXXBaseSpecifier& base : record.bases())
    for_each_part(*class_of(base.getType()), visit);
  for (const clang::FieldDecl* field : record.fields())
    if (const clang::CXXRecordDecl* part = class_of(field->getType()))
      for_each_part(*part, visit);
}

/// Calls `visit` for `statement` and everything within it.
inline void for_each_statement(const clang::Stmt* statement,
                               llvm::function_ref<void(const clang::Stmt&)> visit) {
  if (!statement)
    return;
  visit(*statement);
  for (const clang::Stmt* child : statement->children())
    for_each_statement(child, visit);
}

} // namespace heddle::native_source

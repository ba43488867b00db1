#include "captures.h"

#include "sycl.h"
#include "syntax.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>

namespace heddle::native_source {
namespace {

using namespace clang;

bool can_copy_bytes(const CXXRecordDecl& record) {
  return (record.hasTrivialCopyConstructor() && record.hasTrivialDestructor()) ||
         is_device_copyable(record);
}

/// The innermost of the user's members that is to blame has the best message, and line.
bool blames_a_member(const CXXRecordDecl& record) {
  const auto is_to_blame = [](const FieldDecl* field) {
    const CXXRecordDecl* part = class_of(field->getType());
    return part && !can_copy_bytes(*part);
  };
  return is_users(record) && llvm::any_of(record.fields(), is_to_blame);
}

void check_field(const FieldDecl& field) {
  const ASTContext& context = field.getASTContext();
  const LambdaCapture* capture = capture_in(field);
  const NamedDecl* name = capture && capture->capturesVariable()
                              ? static_cast<const NamedDecl*>(capture->getCapturedVar())
                              : &field;
  const auto complain = [&](const auto& format) {
    return report(context, DiagnosticsEngine::Error,
                  capture ? capture->getLocation() : field.getLocation(), format);
  };

  const CXXRecordDecl* part = class_of(field.getType());
  if (capture && capture->getCaptureKind() == LCK_This)
    complain("a kernel cannot capture 'this', which points to the host's memory; capture '*this', "
             "or the members that it needs");
  else if (field.getType()->isReferenceType())
    complain("a kernel cannot %select{hold|capture}0 %1 by reference, since it stays in the host's "
             "memory; take its value, or a view of a buffer")
        << (capture != nullptr) << name;
  else if (field.getType()->isFunctionPointerType() ||
           field.getType()->isMemberFunctionPointerType())
    complain("a kernel cannot %select{hold|capture}0 %1, since the address of a function means "
             "nothing to a device; use a lambda")
        << (capture != nullptr) << name;
  else if (part && !can_copy_bytes(*part) && !blames_a_member(*part))
    complain("a kernel cannot %select{hold|capture}0 %select{%1|'*this'}2, since its type %3 "
             "cannot be copied byte by byte%select{|; take its view()}4")
        << (capture != nullptr) << name << (capture && capture->capturesThis()) << field.getType()
        << (part->getQualifiedNameAsString() == "heddle::native::Buffer");
}

/// The variable, or the member of `*this`, of which `target` is a part. Null if a pointer or a view
/// lies between.
const ValueDecl* whole_of(const Expr& target) {
  const Expr* part = target.IgnoreParenImpCasts();
  if (const auto* name = dyn_cast<DeclRefExpr>(part))
    return name->getDecl();
  if (const auto* member = dyn_cast<MemberExpr>(part)) {
    if (member->getMemberDecl()->getType()->isReferenceType())
      return nullptr;
    if (isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()))
      return member->getMemberDecl();
    return member->isArrow() ? nullptr : whole_of(*member->getBase());
  }
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(part))
    return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()
               ? whole_of(*element->getBase())
               : nullptr;
  // A container that needs to be mutable to give a mutable element holds that element itself.
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(part);
      call && call->getOperator() == OO_Subscript)
    if (const auto* method = dyn_cast_or_null<CXXMethodDecl>(call->getCalleeDecl());
        method && !method->isConst())
      return whole_of(*call->getArg(0));
  return nullptr;
}

const Expr* target_of(const Stmt& statement) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&statement))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  if (const auto* unary = dyn_cast<UnaryOperator>(&statement))
    return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&statement);
  return call && (call->isAssignmentOp() || call->getOperator() == OO_PlusPlus ||
                  call->getOperator() == OO_MinusMinus)
             ? call->getArg(0)
             : nullptr;
}

/// Where `callable` took its own copy of `variable`; invalid if it has none.
SourceLocation origin_of_copy(const CXXRecordDecl& callable, const ValueDecl* variable) {
  if (!callable.isLambda())
    return isa_and_nonnull<FieldDecl>(variable) ? variable->getLocation() : SourceLocation();
  for (const LambdaCapture& capture : callable.captures())
    if (capture.getCaptureKind() == LCK_ByCopy && capture.getCapturedVar() == variable)
      return capture.getLocation();
  return {};
}

void check_writes_in(const CXXRecordDecl& callable, const FunctionDecl& function) {
  for_each_statement(function.getBody(), [&](const Stmt& statement) {
    const Expr* target = target_of(statement);
    const ValueDecl* variable = target ? whole_of(*target) : nullptr;
    const SourceLocation origin = origin_of_copy(callable, variable);
    if (origin.isInvalid())
      return;
    report(function.getASTContext(), DiagnosticsEngine::Error, cast<Expr>(statement).getExprLoc(),
           "this changes only one index's copy of %0; write to a view, use a reduction, or make a "
           "local copy")
        << variable << target->getSourceRange();
    report(function.getASTContext(), DiagnosticsEngine::Note, origin,
           "%0 is %select{a member of the loop's body|captured by value here}1")
        << variable << callable.isLambda();
  });
}

/// What is left of a refused assignment holds only its operands.
const Expr* target_of_refused(const Stmt& statement, const ASTContext& context) {
  const auto* refused = dyn_cast<RecoveryExpr>(&statement);
  if (!refused || refused->subExpressions().empty())
    return nullptr;
  const Expr* target = refused->subExpressions().front();
  const auto is_write = [&](const std::optional<Token>& token) {
    return token && token->isOneOf(tok::equal, tok::plusequal, tok::minusequal, tok::starequal,
                                   tok::slashequal, tok::percentequal, tok::ampequal,
                                   tok::pipeequal, tok::caretequal, tok::lesslessequal,
                                   tok::greatergreaterequal, tok::plusplus, tok::minusminus);
  };
  const SourceManager& sources = context.getSourceManager();
  return is_write(Lexer::findNextToken(target->getEndLoc(), sources, context.getLangOpts())) ||
                 (refused->subExpressions().size() == 1 &&
                  is_write(Lexer::findPreviousToken(target->getBeginLoc(), sources,
                                                    context.getLangOpts(), false)))
             ? target
             : nullptr;
}

} // namespace

void check_captures(const CXXRecordDecl& body) {
  for_each_part(body, [](const CXXRecordDecl& record) {
    if (is_users(record) && !is_declared_device_copyable(record))
      for (const FieldDecl* field : record.fields())
        check_field(*field);
  });
}

void check_writes(const CXXRecordDecl& callable) {
  for (const NamedDecl* found : call_operators_of(callable)) {
    if (const auto* generic = dyn_cast<FunctionTemplateDecl>(found))
      for (const FunctionDecl* instance : generic->specializations())
        check_writes_in(callable, *instance);
    else if (const auto* function = dyn_cast<FunctionDecl>(found))
      check_writes_in(callable, *function);
  }
}

void explain_refused_writes(const FunctionDecl& function) {
  const ASTContext& context = function.getASTContext();
  context.getDiagnostics().setLastDiagnosticIgnored(false); // Or Clang would drop the notes too.
  for_each_statement(function.getBody(), [&](const Stmt& outer) {
    if (const auto* lambda = dyn_cast<LambdaExpr>(&outer))
      for_each_statement(lambda->getBody(), [&](const Stmt& statement) {
        const Expr* target = target_of_refused(statement, context);
        const ValueDecl* variable = target ? whole_of(*target) : nullptr;
        if (const SourceLocation origin = origin_of_copy(*lambda->getLambdaClass(), variable);
            origin.isValid())
          report(context, DiagnosticsEngine::Note, origin,
                 "%0 is captured by value here; a kernel gives its results through views and "
                 "reductions")
              << variable;
      });
  });
}

} // namespace heddle::native_source

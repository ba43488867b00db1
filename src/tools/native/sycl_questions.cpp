// Facts about a program's declarations that SYCL's rules depend on, and that C++ cannot ask for.
#include "sycl.h"
#include "syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <llvm/Support/xxhash.h>

namespace heddle::native_source {
namespace {

using namespace clang;

/// The arguments of one of a kernel's attributes; none if it lacks that.
llvm::SmallVector<std::uint64_t> arguments_of(QualType kernel, StringRef attribute) {
  const CXXRecordDecl* callable = class_of(kernel);
  if (!callable)
    return {};
  ASTContext& context = callable->getASTContext();
  llvm::SmallVector<const FunctionDecl*> candidates;
  for (const NamedDecl* found : call_operators_of(*callable)) {
    if (const auto* generic = dyn_cast<FunctionTemplateDecl>(found))
      llvm::append_range(candidates, generic->specializations());
    if (const FunctionDecl* function = found->getUnderlyingDecl()->getAsFunction())
      candidates.push_back(function);
  }

  llvm::SmallVector<std::uint64_t> values;
  for (const FunctionDecl* function : candidates)
    for (const auto* annotation : function->getMostRecentDecl()->specific_attrs<AnnotateAttr>())
      if (annotation->getAnnotation() == attribute && values.empty())
        for (const Expr* argument : annotation->args())
          if (Expr::EvalResult result;
              !argument->isValueDependent() && argument->EvaluateAsInt(result, context))
            values.push_back(result.Val.getInt().getLimitedValue());
  for (const CXXBaseSpecifier& base : callable->bases())
    if (candidates.empty() && values.empty())
      values = arguments_of(base.getType(), attribute);
  return values;
}

std::optional<std::uint64_t> answer_for(const FunctionDecl& question) {
  const TemplateArgumentList& subjects = *question.getTemplateSpecializationArgs();
  const StringRef name = question.getName();
  if (name == "required_sub_group_size") {
    const auto sizes = arguments_of(subjects[0].getAsType(), "heddle_reqd_sub_group_size");
    return sizes.empty() ? 0 : sizes.front();
  }
  if (name == "required_work_group_size") {
    const auto sizes = arguments_of(subjects[0].getAsType(), "heddle_reqd_work_group_size");
    const std::uint64_t dimension = subjects[1].getAsIntegral().getZExtValue();
    return dimension < sizes.size() ? sizes[dimension] : 0;
  }
  if (name == "required_aspects") {
    std::uint64_t bits = 0;
    for (const std::uint64_t aspect : arguments_of(subjects[0].getAsType(), "heddle_device_has"))
      bits |= std::uint64_t{1} << aspect % 64;
    return bits;
  }
  if (name == "key_of_variable") {
    std::string symbol;
    llvm::raw_string_ostream out(symbol);
    std::unique_ptr<MangleContext>(question.getASTContext().createMangleContext())
        ->mangleName(&question, out);
    return llvm::xxh3_64bits(symbol);
  }
  return std::nullopt;
}

/// Null unless the source includes SYCL's headers.
ClassTemplateDecl* find_copyable_trait(ASTContext& context) {
  const auto* scope = context.getTranslationUnitDecl()
                          ->lookup(&context.Idents.get("sycl"))
                          .find_first<NamespaceDecl>();
  return scope ? scope->lookup(&context.Idents.get("is_device_copyable"))
                     .find_first<ClassTemplateDecl>()
               : nullptr;
}

} // namespace

void answer_sycl_question(FunctionDecl& function) {
  const auto* scope = dyn_cast<NamespaceDecl>(function.getDeclContext());
  if (!scope || scope->getName() != "compiler" || !is_sycl(function) ||
      !function.getTemplateSpecializationArgs())
    return;
  const ASTContext& context = function.getASTContext();
  auto* result = cast<ReturnStmt>(cast<CompoundStmt>(function.getBody())->body_front());
  if (const std::optional<std::uint64_t> answer = answer_for(function))
    result->setRetValue(IntegerLiteral::Create(context, llvm::APInt(64, *answer),
                                               function.getReturnType(), result->getBeginLoc()));
}

void place_device_global(VarDecl& variable) {
  const CXXRecordDecl* type = variable.isTemplated() ? nullptr : class_of(variable.getType());
  if (type && type->getName() == "device_global" && is_sycl(*type) &&
      !variable.hasAttr<CUDADeviceAttr>())
    variable.addAttr(CUDADeviceAttr::Create(variable.getASTContext(), variable.getSourceRange()));
}

bool is_declared_device_copyable(const CXXRecordDecl& record) {
  ClassTemplateDecl* trait = find_copyable_trait(record.getASTContext());
  if (!trait)
    return false;
  const auto is_about_record = [&](const ClassTemplateSpecializationDecl* claim) {
    const QualType subject = claim->getTemplateArgs()[0].getAsType();
    if (!claim->isExplicitSpecialization() || subject->isArrayType())
      return false;
    const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
    if (const auto* pattern = subject->getAs<TemplateSpecializationType>();
        pattern && instance && is_users(*claim))
      return declaresSameEntity(pattern->getTemplateName().getAsTemplateDecl(),
                                instance->getSpecializedTemplate());
    return class_of(subject) == &record;
  };
  llvm::SmallVector<ClassTemplatePartialSpecializationDecl*> families;
  trait->getPartialSpecializations(families);
  return llvm::any_of(trait->specializations(), is_about_record) ||
         llvm::any_of(families, is_about_record);
}

bool is_device_copyable(const CXXRecordDecl& record) {
  if (!find_copyable_trait(record.getASTContext()))
    return false;
  if (is_declared_device_copyable(record))
    return true;
  const auto does_more = [](const CXXMethodDecl* method) {
    const auto* constructor = dyn_cast<CXXConstructorDecl>(method);
    return method->isUserProvided() &&
           (isa<CXXDestructorDecl>(method) || (constructor && constructor->isCopyConstructor()));
  };
  const auto is_copyable = [](const auto& part) {
    const CXXRecordDecl* inner = class_of(part.getType());
    return !inner || is_device_copyable(*inner);
  };
  return llvm::none_of(record.methods(), does_more) && llvm::all_of(record.bases(), is_copyable) &&
         llvm::all_of(llvm::make_pointee_range(record.fields()), is_copyable);
}

} // namespace heddle::native_source

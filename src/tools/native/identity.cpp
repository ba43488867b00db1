#include "identity.h"

#include "syntax.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace heddle::native_source {
namespace {

using namespace clang;

class Description {
public:
  explicit Description(ASTContext& context) : context_(context) {}

  void add(const FunctionDecl& kernel) {
    const std::unique_ptr<MangleContext> mangler(context_.createMangleContext());
    mangler->mangleName(GlobalDecl(&kernel, KernelReferenceKind::Kernel), out_);
  }

  void add(const CXXRecordDecl& record) {
    if (!seen_.insert(&record).second)
      return;
    const ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
    if (record.isLambda())
      record.getLocation().print(out_, context_.getSourceManager());
    out_ << '{' << layout.getSize().getQuantity();
    for (const CXXBaseSpecifier& base : record.bases())
      add(base.getType());
    for (const FieldDecl* field : record.fields()) {
      const LambdaCapture* capture = capture_in(*field);
      out_ << ' ' << layout.getFieldOffset(field->getFieldIndex()) << ' '
           << (capture && capture->capturesVariable() ? capture->getCapturedVar()->getName()
                                                      : field->getName());
      add(field->getType());
    }
    if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&record))
      for (const TemplateArgument& argument : instance->getTemplateArgs().asArray())
        if (argument.getKind() == TemplateArgument::Type)
          add(argument.getAsType());
    out_ << '}';
  }

  const std::string& text() const { return text_; }

private:
  void add(QualType type) {
    const Type* plain = type.getCanonicalType()->getBaseElementTypeUnsafe();
    if (plain->isPointerType())
      add(plain->getPointeeType());
    else if (const CXXRecordDecl* record = class_of(type))
      add(*record);
    else if (plain->isArithmeticType())
      out_ << ' ' << QualType(plain, 0).getAsString() << context_.getTypeSize(plain);
  }

  ASTContext& context_;
  llvm::SmallPtrSet<const CXXRecordDecl*, 16> seen_;
  std::string text_;
  llvm::raw_string_ostream out_{text_};
};

bool is_callable(const CXXRecordDecl& record) { return !call_operators_of(record).empty(); }

} // namespace

const CXXRecordDecl& author_of(const CXXRecordDecl& body) {
  const CXXRecordDecl* author = &body;
  for_each_part(body, [&](const CXXRecordDecl& part) {
    if (!is_users(*author) && (part.isLambda() || (is_users(part) && is_callable(part))))
      author = &part;
  });
  return *author;
}

std::string title_of(const CXXRecordDecl& body) {
  const CXXRecordDecl& author = author_of(body);
  if (!is_users(author) && is_sycl(body))
    return "sycl::" + body.getNameAsString();
  if (!is_users(author)) {
    const DeclContext* owner = author.getDeclContext();
    while (isLambdaCallOperator(owner))
      owner = owner->getParent()->getParent();
    const auto* function = dyn_cast<FunctionDecl>(owner);
    return function ? "heddle::" + function->getNameAsString() : "loop";
  }
  const PresumedLoc place =
      author.getASTContext().getSourceManager().getPresumedLoc(author.getLocation());
  const llvm::StringRef kind = is_sycl(body) ? "kernel" : "loop";
  return (llvm::Twine(author.isLambda() ? kind : author.getName()) + " at " + place.getFilename() +
          ":" + llvm::Twine(place.getLine()))
      .str();
}

std::string identity_of(const FunctionDecl& kernel, const CXXRecordDecl& body) {
  Description description(kernel.getASTContext());
  description.add(kernel);
  if (llvm::StringRef(description.text()).contains("$_"))
    return {};
  description.add(body);
  return llvm::utohexstr(llvm::xxh3_64bits(description.text()));
}

} // namespace heddle::native_source

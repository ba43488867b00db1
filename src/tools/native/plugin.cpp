// A plug-in for both of Clang's passes over a native source. In any other source it only waits for
// `#pragma heddle MODE`, with which a header asks the driver to start again in that mode.
#include "captures.h"
#include "emission.h"
#include "identity.h"
#include "protocol/native_source.h"
#include "sycl.h"
#include "syntax.h"

#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Support/Signals.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>

namespace heddle::native_source {
namespace {

using namespace clang;

/// The class for which `function` instantiates the template of that name in launch.h, if it does.
const CXXRecordDecl* subject_of(const FunctionDecl& function, llvm::StringRef name) {
  const TemplateArgumentList* arguments = function.getTemplateSpecializationArgs();
  if (!arguments || !function.getIdentifier() || function.getName() != name ||
      function.getQualifiedNameAsString() != ("heddle::native::detail::" + name).str())
    return nullptr;
  return class_of(arguments->get(0).getAsType());
}

bool reads_sycl(const CompilerInstance& compiler) {
  return llvm::is_contained(llvm::make_first_range(compiler.getPreprocessorOpts().Macros),
                            "__HEDDLE_SYCL__");
}

/// Sees each declaration, a template's instances too, before code is made for it.
class Kernels final : public ASTConsumer {
public:
  Kernels(CompilerInstance& compiler, std::string list)
      : diagnostics_(compiler.getDiagnostics()),
        is_device_pass_(compiler.getLangOpts().CUDAIsDevice), is_sycl_(reads_sycl(compiler)),
        list_(std::move(list)) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group)
      visit(*declaration);
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl* function) override {
    if (is_device_pass_ && !function->isTemplated())
      forget_thread_storage(*function);
  }

  void HandleVTable(CXXRecordDecl* record) override {
    if (is_device_pass_)
      emit_virtual_functions(*record);
  }

  void HandleTagDeclDefinition(TagDecl* tag) override {
    for (Decl* member : tag->decls())
      if (auto* variable = dyn_cast<VarDecl>(member); variable && is_sycl_)
        place_device_global(*variable);
    if (const auto* record = dyn_cast<CXXRecordDecl>(tag); record && !record->isDependentType() &&
                                                           !record->isInvalidDecl() &&
                                                           record->isDynamicClass())
      dynamic_classes_.push_back(record);
  }

  void HandleTranslationUnit(ASTContext&) override {
    if (!is_device_pass_) {
      compare_with_device_pass();
      return;
    }
    // Any earlier, Clang would hold their definitions to the rules of device code.
    for (const CXXRecordDecl* record : dynamic_classes_)
      emit_virtual_functions(*record);
    for (const CXXRecordDecl* callable : mutable_callables_)
      check_writes(*callable);
    if (!list_.empty() && !diagnostics_.hasErrorOccurred())
      list_kernels();
  }

private:
  struct Kernel {
    const FunctionDecl* function;
    const CXXRecordDecl* body;
  };

  void visit(Decl& declaration) {
    if (auto* function = dyn_cast<FunctionDecl>(&declaration))
      visit_function(*function);
    else if (auto* variable = dyn_cast<VarDecl>(&declaration))
      place_device_global(*variable);
    else if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      for (Decl* inner : cast<DeclContext>(declaration).decls())
        visit(*inner);
  }

  void visit_function(FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody() || function.isTemplated())
      return;
    if (const CXXRecordDecl* body = subject_of(function, "kernel"))
      adopt(function, *body);
    answer_sycl_question(function);
    if (!is_device_pass_)
      return;
    if (const CXXRecordDecl* callable = subject_of(function, "call_on_copy"))
      mutable_callables_.insert(callable);
    if (diagnostics_.hasErrorOccurred() && is_users(function))
      explain_refused_writes(function);
    emit_only_if_reached(function, is_sycl_);
    forget_thread_storage(function);
  }

  void adopt(FunctionDecl& kernel, const CXXRecordDecl& body) {
    kernels_.push_back({&kernel, &body});
    if (!is_device_pass_)
      return;
    if (checked_.insert(&author_of(body)).second)
      check_captures(body);
    kernel.addAttr(AnnotateAttr::CreateImplicit(kernel.getASTContext(),
                                                kernel_title_marker + title_of(body), nullptr, 0));
  }

  void list_kernels() const {
    std::ofstream list(list_);
    for (const auto& [function, body] : kernels_) {
      const std::string identity = identity_of(*function, *body);
      if (identity.empty())
        report(body->getASTContext(), DiagnosticsEngine::Error, author_of(*body).getLocation(),
               "this kernel depends on a type with no name, so the host could not find it; name "
               "the type");
      list << identity << '\n';
    }
  }

  void compare_with_device_pass() const {
    if (list_.empty() || diagnostics_.hasErrorOccurred())
      return;
    std::ifstream list(list_);
    const std::set<std::string> on_device(std::istream_iterator<std::string>(list), {});
    for (const auto& [function, body] : kernels_)
      if (!on_device.contains(identity_of(*function, *body)))
        report(body->getASTContext(), DiagnosticsEngine::Error, author_of(*body).getLocation(),
               "the host and the device would name or lay out this kernel differently; look for a "
               "lambda, a capture or a member that only one of them sees, or a 'long double' in a "
               "CUDA file");
  }

  DiagnosticsEngine& diagnostics_;
  bool is_device_pass_;
  bool is_sycl_;
  std::string list_; ///< The file in which the device pass tells the host pass of its kernels.
  std::vector<Kernel> kernels_;
  std::vector<const CXXRecordDecl*> dynamic_classes_;
  llvm::SmallPtrSet<const CXXRecordDecl*, 16> checked_;
  llvm::SetVector<const CXXRecordDecl*> mutable_callables_;
};

class Native final : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance& compiler,
                 const std::vector<std::string>& arguments) override {
    list_ = arguments.empty() ? "" : arguments.front();
    return compiler.getLangOpts().HIPStdPar;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
    if (reads_sycl(compiler))
      read_sycl_attributes(compiler.getPreprocessor());
    return std::make_unique<Kernels>(compiler, list_);
  }

  std::string list_;
};

struct Request final : PragmaHandler {
  Request() : PragmaHandler("heddle") {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer, Token& token) override {
    preprocessor.LexUnexpandedToken(token);
    const std::string mode = preprocessor.getSpelling(token);
    llvm::sys::RunInterruptHandlers(); // Removes the unfinished output.
    std::_Exit(mode == "sycl"          ? sycl_request_status
               : mode == "relocatable" ? relocatable_request_status
                                       : native_request_status);
  }
};

const FrontendPluginRegistry::Add<Native> registration("heddle_native", "plain C++ as kernels");
const PragmaHandlerRegistry::Add<Request> request("heddle", "asks for another mode");

} // namespace
} // namespace heddle::native_source

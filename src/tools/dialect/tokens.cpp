#include "tokens.h"

#include "attributes.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaCUDA.h>

namespace heddle::dialect {
namespace {

using namespace clang;

/// Doubles each '%' that starts a name. One letter and a number, as in %r1, is Clang's way to
/// modify an operand, but to nvcc a register.
std::string escape_registers(StringRef literal) {
  std::string escaped;
  for (std::size_t index = 0; index < literal.size(); ++index) {
    escaped += literal[index];
    if (literal[index] != '%' || index + 1 == literal.size())
      continue;
    const char next = literal[index + 1];
    if (next == '%' || llvm::isAlpha(next) || next == '_')
      escaped += '%';
    index += next == '%';
  }
  return escaped;
}

class Watcher {
public:
  explicit Watcher(Sema& sema) : sema_(sema) {}

  void operator()(const Token& token) {
    // Any declaration of a __shared__ variable has been checked by now.
    excuse_device_initialisers(sema_, false);
    watch_assembly(token);
    watch_unevaluated(token);
    if (token.is(tok::eof))
      llvm::erase_if(sema_.PragmaAttributeStack, [](const Sema::PragmaAttributeGroup& group) {
        return group.Namespace && group.Namespace->isStr("heddle");
      });
  }

private:
  /// The host pass makes no code for a device function, and so forgives its assembly.
  void watch_assembly(const Token& token) {
    if (token.is(tok::kw_asm))
      is_in_template_ = sema_.getLangOpts().CUDAIsDevice;
    else if (token.isOneOf(tok::colon, tok::coloncolon, tok::r_paren))
      is_in_template_ = false;
    if (!is_in_template_ || token.isNot(tok::string_literal))
      return;
    Preprocessor& preprocessor = sema_.getPreprocessor();
    const std::string spelling = preprocessor.getSpelling(token);
    if (const std::string escaped = escape_registers(spelling); escaped != spelling)
      preprocessor.CreateString(escaped, const_cast<Token&>(token), token.getLocation(),
                                token.getLocation());
  }

  bool is_in_device_function() const {
    const FunctionDecl* function = sema_.getCurFunctionDecl(/*AllowLambda=*/true);
    return !function || sema_.CUDA().IdentifyTarget(function) != CUDAFunctionTarget::Host;
  }

  /// The function counts as a device function too, until the token after the closing parenthesis.
  void watch_unevaluated(const Token& token) {
    if (widened_ && depth_ == 0 && (has_opened_ || token.isNot(tok::l_paren))) {
      widened_->dropAttr<CUDADeviceAttr>();
      if (!was_marked_host_) // A kernel of the native API could no longer call it.
        widened_->dropAttr<CUDAHostAttr>();
      widened_ = nullptr;
    }
    if (widened_) {
      has_opened_ = true;
      depth_ += token.is(tok::l_paren) - token.is(tok::r_paren);
      return;
    }
    if (!token.isOneOf(tok::kw_sizeof, tok::kw_decltype) || is_in_device_function())
      return;
    widened_ = sema_.getCurFunctionDecl(/*AllowLambda=*/true);
    has_opened_ = false;
    was_marked_host_ = widened_->hasAttr<CUDAHostAttr>();
    if (!was_marked_host_)
      widened_->addAttr(CUDAHostAttr::CreateImplicit(sema_.Context));
    widened_->addAttr(CUDADeviceAttr::CreateImplicit(sema_.Context));
  }

  Sema& sema_;
  bool is_in_template_ = false;
  FunctionDecl* widened_ = nullptr;
  int depth_ = 0;
  bool has_opened_ = false;
  bool was_marked_host_ = false;
};

} // namespace

void watch_tokens(Sema& sema) { sema.getPreprocessor().setTokenWatcher(Watcher(sema)); }

} // namespace heddle::dialect

#include "text.h"

#include <llvm/Support/Regex.h>

namespace heddle::dialect {
namespace {

using namespace clang;

/// A token as it is written, before any preprocessing.
struct Word {
  StringRef text;
  bool starts_line;
};

class Mender {
public:
  Mender(StringRef text, const LangOptions& language) : original_(text), mended_(text) {
    Lexer lexer(SourceLocation(), language, text.begin(), text.begin(), text.end());
    for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);)
      words_.push_back({{lexer.getBufferLocation() - token.getLength(), token.getLength()},
                        token.isAtStartOfLine()});
  }

  std::string run() {
    bool is_in_launch = false;
    for (std::size_t index = 1; index < words_.size(); ++index) {
      if (word(index) == "<<<" || (word(index - 1) != "operator" && join_three(index, '<')))
        is_in_launch = true;
      else if (word(index) == ">>>" || word(index) == ";" ||
               (is_in_launch && join_three(index, '>')))
        is_in_launch = false;
      else if (word(index - 1) == "#" && word(index) == "pragma" && word(index + 1) == "unroll")
        check_unroll(index - 1);
    }
    return std::move(mended_);
  }

private:
  StringRef word(std::size_t index) const {
    return index < words_.size() ? words_[index].text : "";
  }

  void overwrite(std::size_t first, std::size_t last, StringRef text) {
    for (const char* place = word(first).begin(); place != word(last).end(); ++place) {
      if (*place != '\n')
        mended_[place - original_.begin()] = text.empty() ? ' ' : text.front();
      text = text.substr(1);
    }
  }

  /// Joins three brackets that are apart on one line. Those that end a launch come before '('.
  bool join_three(std::size_t first, char bracket) {
    std::size_t count = 0;
    std::size_t next = first;
    for (; count < 3 && !word(next).empty() && word(next).ltrim(bracket).empty() &&
           (next == first || !words_[next].starts_line);
         ++next)
      count += word(next).size();
    if (count != 3 || (bracket == '>' && word(next) != "("))
      return false;
    overwrite(first, next - 1, std::string(3, bracket));
    return true;
  }

  std::size_t next_line(std::size_t index) const {
    do
      ++index;
    while (index < words_.size() && !words_[index].starts_line);
    return index;
  }

  void check_unroll(std::size_t hash) {
    const std::size_t end = next_line(hash);
    std::size_t subject = end;
    while (word(subject) == "#" && word(subject + 1) != "pragma")
      subject = next_line(subject);
    const StringRef count = word(hash + (word(hash + 3) == "(" ? 4 : 3));
    if (count == "-" || !llvm::is_contained({"for", "while", "do"}, word(subject)))
      overwrite(hash, end - 1, "");
  }

  StringRef original_;
  std::string mended_;
  std::vector<Word> words_;
};

void mend_file(Preprocessor& preprocessor, FileEntryRef file) {
  static const llvm::Regex suspect("<[ \t]+<|>[ \t]+>[> \t]*[(]|pragma[ \t]+unroll");
  SourceManager& sources = preprocessor.getSourceManager();
  const std::optional<llvm::MemoryBufferRef> text = sources.getMemoryBufferForFileOrNone(file);
  if (!text || !suspect.match(text->getBuffer()))
    return;
  const std::string mended = Mender(text->getBuffer(), preprocessor.getLangOpts()).run();
  if (mended != text->getBuffer())
    sources.overrideFileContents(
        file, llvm::MemoryBuffer::getMemBufferCopy(mended, text->getBufferIdentifier()));
}

class Includes final : public PPCallbacks {
public:
  explicit Includes(Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void InclusionDirective(SourceLocation, const Token&, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module*, bool,
                          SrcMgr::CharacteristicKind kind) override {
    // A file that has been entered once may still be being read.
    if (file && kind == SrcMgr::C_User && !preprocessor_.alreadyIncluded(*file) &&
        !preprocessor_.getSourceManager().isMainFile(file->getFileEntry()))
      mend_file(preprocessor_, *file);
  }

private:
  Preprocessor& preprocessor_;
};

} // namespace

void mend_source_files(Preprocessor& preprocessor) {
  const SourceManager& sources = preprocessor.getSourceManager();
  if (const OptionalFileEntryRef main = sources.getFileEntryRefForID(sources.getMainFileID()))
    mend_file(preprocessor, *main);
  preprocessor.addPPCallbacks(std::make_unique<Includes>(preprocessor));
}

} // namespace heddle::dialect

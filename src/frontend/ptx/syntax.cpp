#include "frontend/ptx/syntax.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace heddle::ptx {
namespace {

using llvm::StringRef;

bool is_word_character(char character) {
  return llvm::isAlnum(character) || StringRef("_$%.").contains(character);
}

std::optional<Operand> parse_number(StringRef word) {
  using enum Operand::Kind;
  Operand number;
  if (word.consume_front_insensitive("0f"))
    number.kind = Single;
  else if (word.consume_front_insensitive("0d"))
    number.kind = Double;
  if (number.kind != Integer)
    return word.getAsInteger(16, number.bits) ? std::nullopt : std::optional(number);
  if (!word.rtrim("uU").getAsInteger(0, number.bits))
    return number;
  double value = 0;
  if (word.getAsDouble(value))
    return std::nullopt;
  return Operand{.kind = Double, .bits = std::bit_cast<std::uint64_t>(value)};
}

class Parser {
public:
  explicit Parser(StringRef text) : rest_(text) {}

  Expected<std::vector<Statement>> run() {
    while (skip_blanks(), !rest_.empty())
      HEDDLE_TRY(statement());
    return std::move(statements_);
  }

private:
  static constexpr unsigned deepest_operand = 4;

  Status statement() {
    if (accept(";"))
      return {};
    if (accept("{"))
      return add(OpenScope());
    if (accept("}"))
      return add(CloseScope());

    Instruction instruction;
    if (accept("@"))
      instruction.guard = HEDDLE_TRY(operand());
    instruction.spelling = word();
    if (instruction.spelling.empty())
      return expected("an instruction");
    if (instruction.spelling.starts_with("."))
      return directive(instruction.spelling);
    if (accept(":"))
      return add(Label{instruction.spelling});

    if (!accept(";"))
      instruction.operands = HEDDLE_TRY(operands_until(";", 0));
    return add(std::move(instruction));
  }

  Status directive(StringRef name) {
    if (name == ".pragma") {
      rest_ = rest_.split(';').second;
      return {};
    }
    if (name != ".reg" && !name.starts_with(".reg."))
      return user_error(ErrorCode::CompileFailed, "the directive '{}' is not supported",
                        name.str());
    const StringRef type = (name == ".reg" ? word() : name.substr(name.rfind('.'))).ltrim('.');
    do {
      Declaration declaration{.type = type, .name = word()};
      if (declaration.name.empty() || declaration.name.contains('.'))
        return expected("the name of a scalar register");
      if (accept("<") && (word().getAsInteger(10, declaration.count.emplace()) || !accept(">")))
        return expected("a count of registers");
      statements_.emplace_back(declaration);
    } while (accept(","));
    return accept(";") ? Status() : expected("';'");
  }

  Expected<std::vector<Operand>> operands_until(StringRef end, unsigned depth) {
    std::vector<Operand> operands;
    do {
      Operand first = HEDDLE_TRY(operand(depth));
      if (accept("|"))
        first = {.kind = Operand::Kind::Pair, .parts = {first, HEDDLE_TRY(operand(depth))}};
      operands.push_back(std::move(first));
    } while (accept(","));
    if (!accept(end))
      return expected(fmt::format("'{}'", end.str()));
    return operands;
  }

  Expected<Operand> operand(unsigned depth = 0) {
    if (depth > deepest_operand)
      return expected("a simpler operand");
    if (accept("{"))
      return Operand{.kind = Operand::Kind::Vector,
                     .parts = HEDDLE_TRY(operands_until("}", depth + 1))};
    if (accept("["))
      return address(depth + 1);

    const bool is_negated = accept("!") || accept("-");
    const StringRef text = word();
    if (text.empty())
      return expected("an operand");
    const auto [name, selector] = text.split('.');
    std::optional<Operand> found =
        llvm::isDigit(text.front())
            ? parse_number(text)
            : Operand{.kind = Operand::Kind::Name, .name = name, .selector = selector};
    if (!found)
      return user_error(ErrorCode::CompileFailed, "'{}' is not a number", text.str());
    found->is_negated = is_negated;
    return *std::move(found);
  }

  Expected<Operand> address(unsigned depth) {
    Operand address{.kind = Operand::Kind::Address};
    do
      address.parts.push_back(HEDDLE_TRY(operand(depth)));
    while (accept("+") || rest_.starts_with("-"));
    if (!accept("]"))
      return expected("']'");
    return address;
  }

  /// A name, a number, or an opcode with its modifiers, which may hold "::".
  StringRef word() {
    skip_blanks();
    const StringRef start = rest_;
    const auto continues_exponent = [&] {
      const StringRef so_far = start.drop_back(rest_.size());
      return so_far.contains('.') && llvm::isDigit(so_far.front()) &&
             so_far.ends_with_insensitive("e") &&
             (rest_.consume_front("-") || rest_.consume_front("+"));
    };
    do
      rest_ = rest_.drop_while(is_word_character);
    while (rest_.consume_front("::") || continues_exponent());
    return start.drop_back(rest_.size());
  }

  bool accept(StringRef punctuation) {
    skip_blanks();
    return rest_.consume_front(punctuation);
  }

  void skip_blanks() {
    for (rest_ = rest_.ltrim(); rest_.starts_with("//") || rest_.starts_with("/*");)
      rest_ = rest_.split(rest_.starts_with("//") ? "\n" : "*/").second.ltrim();
  }

  Status add(Statement statement) {
    statements_.push_back(std::move(statement));
    return {};
  }

  tl::unexpected<Error> expected(std::string_view what) const {
    constexpr std::size_t quoted = 24;
    if (rest_.empty())
      return user_error(ErrorCode::CompileFailed, "expected {} at the end", what);
    return user_error(ErrorCode::CompileFailed, "expected {} at '{}'", what,
                      rest_.split('\n').first.take_front(quoted).str());
  }

  StringRef rest_;
  std::vector<Statement> statements_;
};

} // namespace

Expected<std::vector<Statement>> parse_statements(llvm::StringRef text) {
  return Parser(text).run();
}

} // namespace heddle::ptx

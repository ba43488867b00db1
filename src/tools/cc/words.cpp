#include "tools/cc/words.h"

#include <cctype>
#include <optional>

namespace heddle::cc {

Arguments split_words(std::string_view text) {
  Arguments words;
  bool in_word = false;
  std::optional<char> quote;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (!quote && std::isspace(static_cast<unsigned char>(letter))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true))
      words.emplace_back();
    if (letter == '\\' && quote != '\'' && at + 1 < text.size())
      words.back() += text[++at];
    else if (letter == quote)
      quote.reset();
    else if (!quote && (letter == '"' || letter == '\''))
      quote = letter;
    else
      words.back() += letter;
  }
  return words;
}

Arguments split_list(std::string_view text) {
  Arguments items(1);
  bool quoted = false;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"')
      quoted = !quoted;
    else if (!quoted)
      depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');

    if (text.substr(at).starts_with("\\,"))
      items.back() += text[++at];
    else if (letter == ',' && !quoted && depth == 0)
      items.emplace_back();
    else
      items.back() += letter;
  }
  std::erase(items, "");
  return items;
}

} // namespace heddle::cc

#include "tools/cc/dependencies.h"

#include "support/files.h"

#include <algorithm>

namespace heddle::cc {
namespace {

/// Backslashes stand for themselves, but are doubled before a space or the end of a name.
std::string escape_for_make(std::string_view name) {
  std::string escaped;
  const auto double_backslashes = [&] {
    escaped.append(escaped.size() - (escaped.find_last_not_of('\\') + 1), '\\');
  };
  for (const char letter : name) {
    if (letter == ' ')
      double_backslashes();
    if (letter == ' ' || letter == '#')
      escaped += '\\';
    else if (letter == '$')
      escaped += '$';
    escaped += letter;
  }
  double_backslashes();
  return escaped;
}

} // namespace

Status read_prerequisites(const Path& rule_file, Arguments& files) {
  const Bytes contents = HEDDLE_TRY(read_file(rule_file));
  std::string_view rest = text_of(contents);
  rest.remove_prefix(std::min(rest.find(": "), rest.size() - 1) + 1);

  std::string name;
  const auto end_name = [&] {
    if (!name.empty() && std::ranges::find(files, name) == files.end())
      files.push_back(name);
    name.clear();
  };
  while (!rest.empty() && rest.front() != '\n') {
    std::size_t length = 2;
    const std::size_t backslashes = std::min(rest.find_first_not_of('\\'), rest.size());
    if (backslashes >= 2) {
      const std::string_view after = rest.substr(backslashes);
      const bool are_doubled = after.starts_with(' ') || after.starts_with('\n');
      // The last of an odd number may be an escape.
      length = are_doubled ? backslashes - backslashes % 2 : backslashes - 1;
      name.append(are_doubled ? length / 2 : length, '\\');
    } else if (rest.starts_with("\\ ") || rest.starts_with("\\#") || rest.starts_with("$$")) {
      name += rest[1];
    } else if (rest.starts_with("\\\n")) {
      end_name();
    } else {
      length = 1;
      if (rest.front() == ' ')
        end_name();
      else
        name += rest.front();
    }
    rest.remove_prefix(length);
  }
  end_name();
  return {};
}

std::string make_rule(const DependencyOptions& options, const Path& target,
                      const Arguments& files) {
  std::string rule = options.target.empty() ? escape_for_make(target.string()) : options.target;
  rule += ':';
  std::string phony_rules;
  for (const std::string& file : files) {
    rule += " \\\n  " + escape_for_make(file);
    if (options.phony_targets && &file != &files.front())
      phony_rules += fmt::format("\n{}:\n", escape_for_make(file));
  }
  return fmt::format("{}\n{}", rule, phony_rules);
}

} // namespace heddle::cc

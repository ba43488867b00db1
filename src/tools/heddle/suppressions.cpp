#include "tools/heddle/suppressions.h"

#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <fnmatch.h>

namespace heddle {
namespace {

bool matches_frame(const std::string& pattern, const SourceLocation& frame) {
  const std::string name = std::filesystem::path(frame.file).filename();
  const std::string function = frame.function.substr(0, frame.function.find('<'));
  return std::ranges::any_of(
      std::array{frame.function, function, frame.file, frame.str(), name,
                 fmt::format("{}:{}", name, frame.line)},
      [&](const std::string& text) { return ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0; });
}

} // namespace

Status Suppressions::read(const std::filesystem::path& file) {
  std::string text(without_byte_order_mark(text_of(HEDDLE_TRY(read_file(file)))));
  boost::replace_all(text, "\r\n", "\n");
  std::vector<std::string> lines;
  boost::split(lines, text, boost::is_any_of("\r\n"));

  for (std::size_t number = 1; number <= lines.size(); ++number) {
    const std::string line =
        boost::trim_copy(lines[number - 1].substr(0, lines[number - 1].find('#')));
    if (line.empty())
      continue;
    const std::size_t colon = line.find(':');
    const std::string pattern =
        colon == std::string::npos ? "" : boost::trim_copy(line.substr(colon + 1));
    const Expected<CheckSet> kinds =
        CheckSet::parse(boost::erase_all_copy(line.substr(0, colon), " "));
    if (pattern.empty() || !kinds)
      return user_error(ErrorCode::InvalidValue, "{}:{}: {}", file.string(), number,
                        pattern.empty() ? "a suppression is KINDS:PATTERN, as in race:my_kernel"
                                        : kinds.error().message);
    rules_.emplace_back(*kinds, pattern);
  }
  return {};
}

bool Suppressions::covers(const Finding& finding) const {
  for (const auto& [kinds, pattern] : rules_) {
    if (!kinds.has(finding.kind))
      continue;
    if (pattern == "*")
      return true;
    for (const Trace& trace : finding.traces)
      for (const SourceLocation& frame : trace.frames)
        if (matches_frame(pattern, frame))
          return true;
  }
  return false;
}

} // namespace heddle

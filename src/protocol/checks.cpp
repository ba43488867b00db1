#include "protocol/checks.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <utility>

namespace heddle {

Expected<CheckSet> CheckSet::parse(std::string_view list) {
  const auto bit = [](auto position) { return 1U << static_cast<unsigned>(position); };
  CheckSet checks;
  for (std::size_t start = 0; start <= list.size();) {
    const std::string_view word = list.substr(start, list.find(',', start) - start);
    start += word.size() + 1;
    if (word == "all")
      checks.bits |= bit(check_names.size()) - 1;
    else if (word == "memory")
      checks.bits |= bit(Check::Uninitialised) - 1;
    else if (const auto* found = std::ranges::find(check_names, word); found != check_names.end())
      checks.bits |= bit(found - check_names.begin());
    else
      return user_error(ErrorCode::InvalidValue,
                        "'{}' is not a kind of finding; the kinds are {}, and also memory and all",
                        word, fmt::join(check_names, ", "));
  }
  return checks;
}

std::vector<SourceLocation> SiteTable::stack_of(const Site& site) const {
  std::vector<SourceLocation> stack;
  // A caller comes before its callees. A table from a damaged cache may stray or loop instead.
  for (std::size_t frame = site.frame, end = frames.size(); frame != 0 && frame < end;
       end = std::exchange(frame, frames[frame].caller))
    stack.push_back(frames[frame].location);
  return stack;
}

} // namespace heddle

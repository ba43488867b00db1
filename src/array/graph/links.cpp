#include "array/graph/links.h"

namespace heddle::arrays {

void normalise(Links& links) {
  std::ranges::sort(links, {}, [](const Link& link) { return std::pair(link.to, link.from); });
  for (std::size_t next = 1; next < links.size(); ++next)
    if (Link& before = links[next - 1];
        before.to == links[next].to && before.from == links[next].from)
      links[next].step += std::exchange(before.step, 0);
  links.erase(std::ranges::remove(links, 0, &Link::step).begin(), links.end());
}

Links compose(const Links& first, const Links& second) {
  Links both;
  for (const Link& outer : second) {
    if (outer.from == Link::origin)
      both.push_back(outer);
    for (const Link& inner : first)
      if (inner.to == outer.from)
        both.push_back({outer.to, inner.from, outer.step * inner.step});
  }
  normalise(both);
  return both;
}

Strides strides_through(const Links& links, std::size_t rank, const Extents& source_steps) {
  Strides strides{.steps = Extents(rank)};
  for (const auto [to, from, step] : links)
    (from == Link::origin ? strides.origin : strides.steps[from]) += step * source_steps[to];
  return strides;
}

} // namespace heddle::arrays

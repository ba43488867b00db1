#include "checker/shadow.h"

#include <bit>
#include <span>
#include <utility>

namespace heddle::checker {

bool Shadow::is_sound(Stamp born) {
  if (std::exchange(born_, born).bits != born.bits)
    written_bytes_ = 0;
  while (written_bytes_ < bytes_) {
    Page& page = page_at(written_bytes_);
    const std::uint64_t within = written_bytes_ % page_bytes;
    const auto writes =
        page.cells == 0 ? std::span(page.summary.data(), 1)
                        : std::span(page.stamps.data(), page.cells).subspan(within >> page.shift);
    if (const auto old =
            std::ranges::find_if(writes, [&](Stamp write) { return write.bits < born.bits; });
        old != writes.end()) {
      written_bytes_ += (old - writes.begin()) << page.shift;
      return false;
    }
    written_bytes_ += page_bytes - within;
  }
  return !has_had_taints_;
}

void Shadow::refine(Page& page, std::uint64_t offset, std::uint64_t edges) const {
  const unsigned shift = std::min<unsigned>(page.shift, std::countr_zero(edges));
  const std::uint64_t bytes = std::min(page_bytes, bytes_ - offset / page_bytes * page_bytes);
  const std::uint32_t cells = ((bytes - 1) >> shift) + 1;
  Page fine{.taints = std::vector<Taint>(page.taints.empty() ? 0 : cells),
            .cells = cells,
            .shift = shift};
  fine.stamps.reserve(page.summary.size() * cells);
  for (const Stamp stamp : page.summary)
    fine.stamps.insert(fine.stamps.end(), cells, stamp);

  for (std::size_t index = 0; index < cells && page.cells != 0; ++index) {
    const std::size_t old = index >> (page.shift - shift);
    const unsigned first = (index << shift) - (old << page.shift);
    const Cell from = page.cell(old);
    const Cell to = fine.cell(index);
    to.write = from.write;
    to.first = from.first.within(first, 1U << shift);
    to.latest = from.latest.within(first, 1U << shift);
    if (!fine.taints.empty())
      fine.taints[index] = page.taints[old];
  }
  page = std::move(fine);
}

} // namespace heddle::checker

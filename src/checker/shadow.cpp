#include "checker/shadow.h"

#include <bit>

namespace heddle::checker {

void Shadow::refine(Page& page, std::uint64_t offset, std::uint64_t edges) const {
  const unsigned shift = std::min<unsigned>(page.shift, std::countr_zero(edges));
  const std::uint64_t bytes = std::min(page_bytes, bytes_ - offset / page_bytes * page_bytes);
  std::vector<Cell> cells(((bytes - 1) >> shift) + 1, page.whole);
  std::vector<Taint> taints(page.taints.empty() ? 0 : cells.size());

  for (std::size_t index = 0; index < cells.size() && !page.cells.empty(); ++index) {
    const std::size_t old = index >> (page.shift - shift);
    const unsigned first = (index << shift) - (old << page.shift);
    const Cell& cell = page.cells[old];
    cells[index] = {cell.write, cell.first.within(first, 1U << shift),
                    cell.latest.within(first, 1U << shift)};
    if (!taints.empty())
      taints[index] = page.taints[old];
  }
  page = {{}, std::move(cells), std::move(taints), shift};
}

} // namespace heddle::checker

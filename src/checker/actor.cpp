#include "checker/actor.h"

#include <bit>

namespace heddle::checker {

const Site* Actor::site() const {
  return operation.kernel && site_number < operation.kernel->table.sites.size()
             ? &operation.kernel->table.sites[site_number]
             : nullptr;
}

std::uintptr_t Actor::place() const {
  return site() ? std::bit_cast<std::uintptr_t>(site()) : operation.submitted_at.hash();
}

Trace Actor::trace(std::string_view action) const {
  if (!operation.kernel)
    return {fmt::format("{} by a {}", action, operation.verb), {}, operation.submitted_at.frames()};
  const Dim3 size = operation.block_size;
  return {fmt::format("{} by thread [{},{},{}] of block [{},{},{}] in kernel '{}'", action,
                      thread % size.x, thread / size.x % size.y, thread / size.x / size.y,
                      block_index.x, block_index.y, block_index.z, operation.kernel->name),
          site() ? operation.kernel->table.stack_of(*site()) : std::vector<SourceLocation>()};
}

std::string describe_access(const Site& site) {
  return fmt::format("{} of {} byte{}", site.writes ? "write" : "read", site.bytes,
                     site.bytes == 1 ? "" : "s");
}

void add_traces(const Region& region, std::vector<Trace>& traces) {
  traces.push_back(region.made_at.trace(fmt::format("the memory is {}", region.name)));
  if (region.is_freed)
    traces.push_back(region.freed_at.trace("it was freed"));
}

} // namespace heddle::checker

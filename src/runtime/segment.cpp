#include "runtime/segment.h"

#include <link.h>
#include <span>

namespace heddle {

std::optional<Segment> Segment::holding(const void* address) {
  struct Search {
    std::uintptr_t address;
    Segment segment;
  } search{reinterpret_cast<std::uintptr_t>(address), {}};

  const auto visit = [](dl_phdr_info* file, std::size_t, void* state) {
    auto& [wanted, segment] = *static_cast<Search*>(state);
    bool found = false;
    std::uintptr_t end = 0;
    for (const auto& header : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
      const std::uintptr_t start = file->dlpi_addr + header.p_vaddr;
      // The loader gives the main program no name.
      const Segment each{file->dlpi_addr, start, start + header.p_memsz, *file->dlpi_name == '\0'};
      if (header.p_type != PT_LOAD)
        continue;
      end = std::max(end, each.end);
      if (each.holds(wanted)) {
        segment = each;
        found = true;
      }
    }
    segment.end_of_file = end;
    return found ? 1 : 0;
  };
  return ::dl_iterate_phdr(visit, &search) ? std::optional(search.segment) : std::nullopt;
}

} // namespace heddle

#include "device/cpu/mapping.h"

#include "device/cpu/machine.h"

#include <sys/mman.h>

namespace heddle::cpu {

Mapping::~Mapping() {
  if (!reserved_.empty())
    ::munmap(reserved_.data(), reserved_.size());
}

Expected<Mapping> Mapping::create(std::size_t bytes, std::size_t guard_bytes,
                                  std::size_t alignment) {
  const auto refusal = [bytes] {
    return user_error(ErrorCode::OutOfMemory, "the system refused {} bytes of memory", bytes);
  };
  const std::size_t usable = round_up(bytes, page_bytes);
  const std::size_t reserved = usable + 2 * guard_bytes + alignment;
  void* start =
      ::mmap(nullptr, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    return refusal();

  Mapping mapping;
  mapping.reserved_ = {static_cast<std::byte*>(start), reserved};
  std::byte* first = mapping.reserved_.data() + guard_bytes;
  mapping.usable_ = {alignment ? __builtin_align_up(first, alignment) : first, usable};
  if (::mprotect(mapping.begin(), usable, PROT_READ | PROT_WRITE) != 0)
    return refusal();
  return mapping;
}

void Mapping::prefer_huge_pages() const { ::madvise(begin(), size(), MADV_HUGEPAGE); }

} // namespace heddle::cpu

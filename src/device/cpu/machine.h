// How much of the machine this process may use.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::cpu {

inline constexpr std::size_t cache_line = 64;
inline constexpr std::size_t page_bytes = 4 << 10;
inline constexpr std::size_t huge_page_bytes = 2 << 20;

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// The cores of the affinity mask, or fewer if a control group limits processor time.
unsigned usable_cores();

/// The physical memory, or less if a control group limits it.
std::uint64_t usable_memory();

/// The memory that the system could give out now without swapping.
std::uint64_t spare_memory();

/// The size of the last level of cache.
std::uint64_t last_cache_bytes();

/// Whether a debugger is attached to this process.
bool is_traced();

} // namespace heddle::cpu

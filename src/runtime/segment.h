#pragma once

#include <cstdint>
#include <optional>

namespace heddle {

/// One mapped part of a loaded program or library.
struct Segment {
  std::uintptr_t load_address = 0; ///< Of the whole program or library.
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;
  bool in_main_program = false;
  std::uintptr_t end_of_file = 0; ///< Of its last segment.

  static std::optional<Segment> holding(const void* address);

  bool holds(std::uintptr_t address) const { return address >= start && address < end; }
};

} // namespace heddle

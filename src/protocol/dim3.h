#pragma once

#include <cstdint>

namespace heddle {

/// A size or a position in a grid or a block.
struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::uint32_t operator[](unsigned axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  bool operator==(const Dim3&) const = default;
};

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned max_block_threads = 1024;

} // namespace heddle

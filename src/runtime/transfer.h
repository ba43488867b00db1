// Copies and fills, of up to three dimensions.
#pragma once

#include <cstddef>
#include <optional>

namespace heddle {

/// The size of a box of memory.
struct Extent {
  std::size_t row_bytes = 0;
  std::size_t rows = 1;
  std::size_t slices = 1;

  bool empty() const { return row_bytes == 0 || rows == 0 || slices == 0; }
};

/// Where a box of memory lies.
template <class Byte> struct Pitched {
  Byte* start = nullptr;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;

  Byte* row(std::size_t row, std::size_t slice) const {
    return start + row * row_pitch + slice * slice_pitch;
  }

  /// From the first byte of a box that is not empty to its last; nothing if that overflows.
  std::optional<std::size_t> span(Extent extent) const {
    std::size_t rows = 0;
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(extent.rows - 1, row_pitch, &rows) ||
        __builtin_mul_overflow(extent.slices - 1, slice_pitch, &bytes) ||
        __builtin_add_overflow(bytes, rows, &bytes) ||
        __builtin_add_overflow(bytes, extent.row_bytes, &bytes))
      return std::nullopt;
    return bytes;
  }
};

struct Copy {
  Pitched<std::byte> to;
  Pitched<const std::byte> from;
  Extent extent;
  /// The caller may change the source as soon as the copy has been submitted.
  bool source_is_transient = false;
  const char* name = "copy"; ///< For profiles.
};

/// A copy of one stretch of memory.
inline Copy flat_copy(std::byte* to, const std::byte* from, std::size_t bytes) {
  return {.to = {to, bytes}, .from = {from, bytes}, .extent = {bytes}};
}

struct Fill {
  Pitched<std::byte> to;
  std::byte value{};
  Extent extent;
};

} // namespace heddle

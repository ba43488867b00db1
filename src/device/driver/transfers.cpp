#include "device/driver/transfers.h"

namespace heddle::driver {
namespace {

/// Where in a box a piece starts.
struct Corner {
  std::size_t slice = 0;
  std::size_t row = 0;
  std::size_t byte = 0;

  template <class Byte> Byte* in(const Pitched<Byte>& box) const {
    return box.row(row, slice) + byte;
  }
};

/// Moves each slice whole if it can, and otherwise in runs of bytes. `reach(corner, size)` says how
/// many of the bytes that a piece spans the driver takes in one call.
Result submit_pieces(Extent extent, auto reach, auto move_slice, auto move_run) {
  for (Corner at; at.slice < extent.slices; at = {.slice = at.slice + 1}) {
    if (extent.rows > 1) {
      const Result result = move_slice(at, Extent{extent.row_bytes, extent.rows});
      if (result == Result::Success)
        continue;
      if (result != Result::InvalidValue)
        return result;
    }
    for (; at.row < extent.rows; ++at.row)
      for (at.byte = 0; at.byte < extent.row_bytes;) {
        const std::size_t bytes = reach(at, extent.row_bytes - at.byte);
        if (const Result result = move_run(at, bytes); result != Result::Success)
          return result;
        at.byte += bytes;
      }
  }
  return Result::Success;
}

template <class Byte> Pitched<Byte> slice_at(Corner corner, const Pitched<Byte>& box) {
  return {corner.in(box), box.row_pitch};
}

template <class Byte>
bool is_uniform(const PinnedPages& pinned, const Pitched<Byte>& box, Extent extent) {
  const ByteView bytes = bytes_spanned(box, extent);
  return pinned.uniform_prefix(bytes) == bytes.size();
}

} // namespace

Result submit(Context& context, const Copy& copy, StreamHandle stream) {
  const PinnedPages& pinned = context.pinned();
  return submit_pieces(
      copy.extent,
      [&](Corner at, std::size_t bytes) {
        return std::min(pinned.uniform_prefix({at.in(copy.to), bytes}),
                        pinned.uniform_prefix({at.in(copy.from), bytes}));
      },
      [&](Corner at, Extent size) {
        const Copy slice{slice_at(at, copy.to), slice_at(at, copy.from), size};
        return is_uniform(pinned, slice.to, size) && is_uniform(pinned, slice.from, size)
                   ? context.gpu().copy_rows(slice, stream)
                   : Result::InvalidValue;
      },
      [&](Corner at, std::size_t bytes) {
        return context.gpu().copy(at.in(copy.to), at.in(copy.from), bytes, stream);
      });
}

Result submit(Context& context, const Fill& fill, StreamHandle stream) {
  const PinnedPages& pinned = context.pinned();
  const auto value = static_cast<unsigned char>(fill.value);
  return submit_pieces(
      fill.extent,
      [&](Corner at, std::size_t bytes) { return pinned.uniform_prefix({at.in(fill.to), bytes}); },
      [&](Corner at, Extent size) {
        return is_uniform(pinned, slice_at(at, fill.to), size)
                   ? context.api().fill_rows(at.in(fill.to), fill.to.row_pitch, value,
                                             size.row_bytes, size.rows, stream)
                   : Result::InvalidValue;
      },
      [&](Corner at, std::size_t bytes) {
        return context.api().fill(at.in(fill.to), value, bytes, stream);
      });
}

} // namespace heddle::driver

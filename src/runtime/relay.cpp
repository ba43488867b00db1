#include "runtime/relay.h"

namespace heddle {

Status copy_now(Device& device, const Copy& copy) {
  const std::unique_ptr<Stream> stream = HEDDLE_TRY(device.create_stream({.blocking = false}));
  HEDDLE_TRY(stream->copy(copy));
  return stream->synchronize();
}

bool can_reach(const Device& device, const std::optional<Allocation>& memory) {
  return !memory || memory->kind != MemoryKind::Device ||
         memory->device->properties().shares_host_memory || device.is_akin_to(*memory->device);
}

Status relay_copy(Stream& stream, const Copy& copy, const std::optional<Allocation>& to,
                  const std::optional<Allocation>& from) {
  Device& device = stream.device();
  Device& writer = can_reach(device, to) ? device : *to->device;
  Device& reader = can_reach(device, from) ? device : *from->device;
  if (&writer == &device && &reader == &device)
    return stream.copy(copy);

  HEDDLE_TRY(stream.synchronize());
  const Extent& size = copy.extent;
  const std::size_t slice_bytes = size.row_bytes * size.rows;
  Bytes staged(slice_bytes * size.slices);
  HEDDLE_TRY(copy_now(reader, {{staged.data(), size.row_bytes, slice_bytes}, copy.from, size}));
  return copy_now(writer, {copy.to, {staged.data(), size.row_bytes, slice_bytes}, size});
}

Status relay_wait(Stream& stream, Event& event, const Device& owner) {
  return stream.device().is_akin_to(owner) ? stream.wait_for(event) : event.synchronize();
}

} // namespace heddle

// Allocating and copying.
#include "api/native/storage.h"

#include "api/cudart/transfers.h"
#include "api/native/bridge.h"

namespace heddle::native {
namespace {

MemoryKind kind_of(Memory memory) {
  return memory == Memory::Device   ? MemoryKind::Device
         : memory == Memory::Pinned ? MemoryKind::Pinned
                                    : MemoryKind::Managed;
}

/// Does nothing if a reset of the device has freed it already.
void deallocate(std::byte* start) {
  if (const std::optional<Allocation> found = allocation_at(start, {});
      found && found->start == start)
    session().runtime().deallocate(*found);
}

/// On a stream of its own, so as to wait for no other work.
Status clear(heddle::Device& device, std::byte* start, std::size_t bytes) {
  const std::unique_ptr<heddle::Stream> stream =
      HEDDLE_TRY(device.create_stream({.blocking = false}));
  HEDDLE_TRY(stream->fill({.to = {start, bytes}, .extent = {bytes}}));
  return stream->synchronize();
}

template <class Byte>
Pitched<Byte> box_of(Byte* start, Shape<3> strides, const detail::Transfer& what, Site site) {
  const Shape<3> shape = what.shape;
  const Index row = shape[1] > 1 ? strides[1] : shape[2];
  const Index slice = shape[0] > 1 ? strides[0] : row * shape[1];
  if (row < shape[2] || slice < row * (shape[1] - 1) + shape[2])
    detail::refuse("a view whose rows run backwards or overlap cannot be copied; use transform",
                   site);
  return {start, row * what.element_bytes, slice * what.element_bytes};
}

} // namespace

std::size_t size_in_bytes(Shape<3> shape, std::size_t element_bytes, Site site) {
  Index bytes = range(shape).empty() ? 0 : static_cast<Index>(element_bytes);
  for (const int axis : {0, 1, 2}) {
    if (shape[axis] < 0)
      detail::refuse(fmt::format("a buffer cannot have an extent of {}", shape[axis]), site);
    if (__builtin_mul_overflow(bytes, shape[axis], &bytes))
      raise({ErrorCode::OutOfMemory, "this buffer would be larger than the address space"}, site);
  }
  return bytes;
}

detail::Storage detail::allocate(Shape<3> shape, std::size_t element_bytes,
                                 const Placement& placement) {
  const Site site = placement.site;
  const std::size_t bytes = size_in_bytes(shape, element_bytes, site);
  if (bytes == 0)
    return nullptr;
  heddle::Device& device = device_of(placement.device ? *placement.device : Device::current(site));
  Storage storage(
      take(session().runtime().allocate(device, bytes, kind_of(placement.memory)), site),
      unless_forked([](std::byte* start) {
        std::ignore = session().synchronize_all();
        deallocate(start);
      }));
  if (placement.zeroed)
    take(clear(device, storage.get(), bytes), site);
  return storage;
}

detail::Storage detail::allocate_scratch(Index count, std::size_t element_bytes,
                                         const Options& options) {
  const std::size_t bytes = size_in_bytes({1, 1, count}, element_bytes, options.site);
  if (bytes == 0)
    return nullptr;
  heddle::Stream* stream = &stream_of(*options.stream, options.site);
  if (stream->is_capturing())
    raise({ErrorCode::NotSupported,
           "an algorithm that needs scratch memory cannot be captured in a graph"},
          options.site);
  return {
      take(session().runtime().allocate(stream->device(), bytes, MemoryKind::Device), options.site),
      unless_forked([stream](std::byte* start) {
        std::ignore = stream->synchronize();
        deallocate(start);
      })};
}

void detail::transfer(const Transfer& what, bool waits, const Options& options) {
  const Site site = options.site;
  if (range(what.shape).empty())
    return;
  work::CopyMemory work{
      .copy = {.to = box_of(static_cast<std::byte*>(what.to), what.to_strides, what, site),
               .from =
                   box_of(static_cast<const std::byte*>(what.from), what.from_strides, what, site),
               .extent = {what.shape[2] * what.element_bytes, std::size_t(what.shape[1]),
                          std::size_t(what.shape[0])}},
      .to = allocation_at(what.to, site),
      .from = allocation_at(what.from, site)};

  const bool follows_source = !work.to || (work.from && work.to->kind == MemoryKind::Pinned);
  heddle::Stream& stream =
      stream_of(choose_stream(options, follows_source ? what.from : what.to), site);
  // A caller who names no stream expects the order of the program, on whichever device.
  for (const std::optional<Allocation>& end : {work.from, work.to})
    if (!options.stream && end && end->device != &stream.device())
      take(end->device->default_stream().synchronize(), site);
  take(cudart::queue_copy(stream, work, waits), site);
}

} // namespace heddle::native

#include "api/sycl/buffer.h"

#include <cstring>

namespace sycl::detail {
namespace {

size_t bytes_in(range<3> size, size_t element_bytes) {
  size_t bytes = size[0] == 0 || size[1] == 0 || size[2] == 0 ? 0 : element_bytes;
  for (const int d : {0, 1, 2})
    if (__builtin_mul_overflow(bytes, size[d], &bytes) || bytes > PTRDIFF_MAX)
      fail(errc::memory_allocation, "this buffer would be larger than the address space");
  return bytes;
}

std::shared_ptr<BufferState> make_buffer(size_t bytes, const BufferSource& source,
                                         Storage::Allocate allocate,
                                         const property_list& properties) {
  auto state =
      std::make_shared<BufferState>(std::make_shared<Storage>(bytes, source, std::move(allocate)),
                                    ByteRange{0, bytes}, properties);
  if (source.data && source.is_writable)
    state->finish = [home = const_cast<void*>(source.data), bytes](const void* contents) {
      if (contents && contents != home)
        std::memcpy(home, contents, bytes);
    };
  return state;
}

std::shared_ptr<BufferState> make_sub_buffer(const std::shared_ptr<BufferState>& parent,
                                             range<3> whole, id<3> first, range<3> size,
                                             size_t element_bytes) {
  if (parent->parent)
    fail(errc::invalid, "a sub-buffer cannot be made of a sub-buffer");
  bool spans_several = false;
  for (const int d : {0, 1, 2}) {
    if (first[d] > whole[d] || size[d] > whole[d] - first[d])
      fail(errc::invalid, "the sub-buffer reaches beyond its buffer");
    if (spans_several && size[d] != whole[d])
      fail(errc::invalid, "the elements of a sub-buffer must be contiguous in its buffer");
    spans_several |= size[d] > 1;
  }
  const size_t begin = linear(first, whole) * element_bytes;
  auto state = std::make_shared<BufferState>(
      parent->storage, ByteRange{begin, begin + size.size() * element_bytes}, parent->properties);
  state->parent = parent;
  return state;
}

/// Waits for every command that uses the buffer, and gives its contents to `finish` if it is to
/// have them.
void close_buffer(BufferState& buffer) {
  const bool wants_contents = buffer.finish && buffer.writes_back;
  if (!wants_contents && (buffer.parent || !buffer.storage->has_source()))
    return;
  end_on_host(begin_host_access({.storage = buffer.storage,
                                 .range = buffer.range,
                                 .keeps_contents = wants_contents,
                                 .is_for_host = true,
                                 .is_exclusive = true}));
  std::unique_lock lock(command_mutex());
  if (!wants_contents || !buffer.storage->is_written())
    return;
  const std::byte* contents = buffer.storage->address(nullptr) + buffer.range.begin;
  lock.unlock();
  if (buffer.properties.has_property<property::buffer::use_mutex>())
    lock = std::unique_lock(
        *buffer.properties.get_property<property::buffer::use_mutex>().get_mutex_ptr());
  buffer.finish(contents);
}

} // namespace

BufferState::~BufferState() {
  if (heddle::cudart::Session::is_lost())
    return;
  try {
    close_buffer(*this);
  } catch (const std::exception& error) {
    fmt::print(stderr, "heddle: error: a SYCL buffer has no final contents: {}\n", error.what());
  }
}

UntypedBuffer::UntypedBuffer(range<3> size, size_t element_bytes, const BufferSource& source,
                             Allocate allocate, const property_list& properties)
    : Shared(Internal(),
             make_buffer(bytes_in(size, element_bytes), source, std::move(allocate), properties)) {}

UntypedBuffer::UntypedBuffer(const UntypedBuffer& parent, range<3> parent_size, id<3> first,
                             range<3> size, size_t element_bytes)
    : Shared(Internal(), make_sub_buffer(parent.state(), parent_size, first, size, element_bytes)) {
}

bool UntypedBuffer::is_sub_buffer() const { return state()->parent != nullptr; }
const property_list& UntypedBuffer::properties() const { return state()->properties; }

void* UntypedBuffer::initial_contents() {
  const std::scoped_lock lock(command_mutex());
  state()->storage->note_contents();
  return state()->storage->address(nullptr);
}

void UntypedBuffer::set_write_back(bool wanted) {
  const std::scoped_lock lock(command_mutex());
  state()->writes_back = wanted;
  if (!wanted)
    spare_source();
}

void UntypedBuffer::set_finish(Finish finish) {
  const std::scoped_lock lock(command_mutex());
  state()->finish.swap(finish);
  spare_source();
}

void UntypedBuffer::spare_source() {
  if (!is_sub_buffer() && !has_property<property::buffer::use_host_ptr>())
    state()->storage->protect_source();
}

} // namespace sycl::detail

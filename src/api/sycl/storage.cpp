#include "api/sycl/storage.h"

#include "api/sycl/commands.h"
#include "runtime/relay.h"

#include <cstring>

namespace sycl::detail {
namespace {

constexpr size_t host_place = 0;

std::shared_ptr<void> allocate_on_host(size_t bytes) {
  for (const auto& device : session().runtime().devices())
    if (device->properties().shares_host_memory)
      return allocate_owned(*device, bytes, heddle::MemoryKind::Managed);
  static constexpr std::align_val_t alignment{256};
  return {operator new(bytes, alignment), [](void* memory) { operator delete(memory, alignment); }};
}

} // namespace

std::shared_ptr<std::byte> allocate_owned(heddle::Device& device, size_t bytes,
                                          heddle::MemoryKind kind) {
  return {take(session().runtime().allocate(device, bytes, kind)),
          heddle::native::unless_forked([&device](std::byte* start) {
            std::ignore = device.synchronize();
            if (const auto found = session().runtime().allocations().find(start))
              session().runtime().deallocate(*found);
          })};
}

Storage::Storage(size_t bytes, BufferSource source, Allocate allocate)
    : bytes_(bytes), source_(std::move(source)), allocate_(std::move(allocate)),
      may_write_source_(source_.is_writable),
      host_(static_cast<std::byte*>(const_cast<void*>(source_.data))),
      current_{{0, Places{has_source()} << host_place}} {}

Storage::~Storage() {
  if (heddle::cudart::Session::is_lost())
    return;
  for (const Use& use : uses)
    std::ignore = wait_for(*use.command);
  for (const heddle::Allocation& range : registered_)
    if (session().runtime().allocations().remove(range.start))
      range.device->unpin({range.start, range.size});
}

std::byte* Storage::host_address() {
  if (host_)
    return host_;
  try {
    own_host_ = allocate_ ? allocate_() : allocate_on_host(bytes_);
  } catch (const std::bad_alloc&) {
    own_host_ = nullptr;
  }
  if (!own_host_)
    refuse(errc::memory_allocation, "cannot allocate {} bytes for a buffer", bytes_);
  return host_ = static_cast<std::byte*>(own_host_.get());
}

/// The runtime must know all the memory that kernels use.
bool Storage::can_work_in_place(heddle::Device& device) {
  using Origin = heddle::Allocation::Origin;
  if (!device.properties().shares_host_memory)
    return false;
  if (reachable_ == host_address())
    return true;
  heddle::AllocationTable& table = session().runtime().allocations();
  const heddle::Allocation range{host_, bytes_, heddle::MemoryKind::Pinned, Origin::Registered,
                                 &device};
  if (table.add(range)) {
    registered_.push_back(range);
    take(device.pin({host_, bytes_}));
  } else if (const auto known = table.find(host_);
             !known || known->origin != Origin::Allocated || known->bytes_from(host_) < bytes_) {
    return false;
  }
  reachable_ = host_;
  return true;
}

size_t Storage::place_of(heddle::Device* device) {
  const auto mirror = std::ranges::find(mirrors_, device, &Mirror::device);
  if (mirror != mirrors_.end())
    return mirror - mirrors_.begin() + 1;
  if (!device || bytes_ == 0 || can_work_in_place(*device))
    return host_place;
  mirrors_.push_back({device, allocate_owned(*device, bytes_, heddle::MemoryKind::Device)});
  return mirrors_.size();
}

std::byte* Storage::address_of_place(size_t place) {
  return place == host_place ? host_address() : mirrors_[place - 1].memory.get();
}

std::byte* Storage::address(heddle::Device* device) {
  return bytes_ == 0 ? nullptr : address_of_place(place_of(device));
}

void Storage::allow_writes() {
  if (!is_writable_ && has_source() && !may_write_source_ && bytes_ > 0) {
    host_ = nullptr;
    std::memcpy(host_address(), source_.data, bytes_);
  }
  is_writable_ = true;
}

Storage::Stretches::iterator Storage::cut_at(size_t offset) {
  return current_.try_emplace(offset, std::prev(current_.upper_bound(offset))->second).first;
}

bool Storage::is_current(heddle::Device* device, ByteRange range) {
  const Places own = Places{1} << place_of(device);
  return std::all_of(
      std::prev(current_.upper_bound(range.begin)),
      current_.lower_bound(std::max(range.end, range.begin + 1)),
      [own](const auto& stretch) { return stretch.second == 0 || (stretch.second & own); });
}

void Storage::copy(size_t to, size_t from, ByteRange range) {
  heddle::Device& device = *mirrors_[(to == host_place ? from : to) - 1].device;
  take(heddle::copy_now(device,
                        heddle::flat_copy(address_of_place(to) + range.begin,
                                          address_of_place(from) + range.begin, range.size())));
}

void Storage::make_current(heddle::Device* device, ByteRange range) {
  const size_t own = place_of(device);
  const auto end = cut_at(range.end);
  for (auto stretch = cut_at(range.begin); stretch != end; ++stretch) {
    Places& places = stretch->second;
    // Devices may know nothing of each other, so everything passes through the host.
    for (const size_t to : {host_place, own})
      if (places != 0 && !(places >> own & 1) && !(places >> to & 1)) {
        copy(to, std::countr_zero(places), {stretch->first, std::next(stretch)->first});
        places |= Places{1} << to;
      }
  }
}

void Storage::note_write(heddle::Device* device, ByteRange range) {
  is_written_ = true;
  if (range.size() == 0)
    return;
  const auto end = cut_at(range.end);
  const auto first = cut_at(range.begin);
  first->second = Places{1} << place_of(device);
  current_.erase(std::next(first), end);
}

void Storage::note_contents() { current_ = {{0, Places{1} << host_place}}; }

} // namespace sycl::detail

#include "fake.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace fake {
namespace {

using Kind = Memory::Kind;

std::byte* map_pages(std::size_t size, int access) {
  return static_cast<std::byte*>(::mmap(nullptr, size, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

std::size_t available(const Gpu& gpu) {
  std::size_t left = memory_bytes;
  for (const auto& [address, memory] : driver().memory)
    if (memory.gpu == &gpu && memory.kind == Kind::Device)
      left -= memory.size;
  return left;
}

/// The last that overlaps the range.
const std::pair<const Address, Memory>* overlapping(Address address, std::size_t size) {
  const auto after = driver().memory.lower_bound(address + size);
  if (after == driver().memory.begin())
    return nullptr;
  const auto& last = *std::prev(after);
  return last.first + last.second.size > address ? &last : nullptr;
}

int allocate_for_caller(Address* address, Kind kind, std::size_t size) {
  const Call call;
  require(size != 0, "the size is not 0");
  if (call.gpu().fault)
    return call.gpu().fault;
  *address = allocate(call.gpu(), kind, size);
  return *address ? success : out_of_memory;
}

int forget(Address address, const std::set<Kind>& kinds) {
  const Call call;
  const auto found = driver().memory.find(address);
  require(found != driver().memory.end() && kinds.contains(found->second.kind),
          "memory is given back once, and in the way it was got");
  drain();
  driver().memory.erase(found);
  return call.gpu().fault;
}

/// One end of CUDA_MEMCPY2D.
struct Rows {
  std::size_t x, y;
  int memory_type;
  const void* host;
  Address device;
  const void* array;
  std::size_t pitch;

  std::byte* resolved(std::size_t width, std::size_t height) const {
    require(memory_type == 4 && x == 0 && y == 0, "the fake copies only unified addresses");
    require(pitch >= width, "a pitch is at least the width");
    return resolve(device, (height - 1) * pitch + width);
  }
};

struct Copy2d {
  Rows from, to;
  std::size_t width, height;
};

Rows unified(Address address, std::size_t pitch) {
  return {.memory_type = 4, .device = address, .pitch = pitch};
}

} // namespace

Address allocate(Gpu& gpu, Kind kind, std::size_t size) {
  if (size > available(gpu))
    return 0;
  std::byte* bytes = map_pages(size, PROT_READ | PROT_WRITE);
  std::memset(bytes, 0xcd, std::min<std::size_t>(size, 1 << 16));
  const auto address =
      reinterpret_cast<Address>(kind == Kind::Device ? map_pages(size, PROT_NONE) : bytes);
  driver().memory[address] = {&gpu, kind, size, bytes};
  return address;
}

bool is_known(Address address) { return overlapping(address, 1) != nullptr; }

std::byte* resolve(Address address, std::size_t size) {
  const auto* known = overlapping(address, size);
  if (!known)
    return reinterpret_cast<std::byte*>(address);
  const auto& [start, memory] = *known;
  return start <= address && address + size <= start + memory.size
             ? memory.bytes + (address - start)
             : nullptr;
}

FAKE_ENTRY cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  const Call call;
  *free = available(call.gpu());
  *total = memory_bytes;
  return call.gpu().fault;
}

FAKE_ENTRY cuMemAlloc_v2(Address* address, std::size_t size) {
  return allocate_for_caller(address, Kind::Device, size);
}

FAKE_ENTRY cuMemAllocManaged(Address* address, std::size_t size, unsigned flags) {
  require(flags == 1 || flags == 2, "managed memory is attached globally or to the host");
  return allocate_for_caller(address, Kind::Managed, size);
}

FAKE_ENTRY cuMemHostAlloc(Address* address, std::size_t size, unsigned flags) {
  require(flags < 8, "the flags are known");
  return allocate_for_caller(address, Kind::Pinned, size);
}

FAKE_ENTRY cuMemFree_v2(Address address) { return forget(address, {Kind::Device, Kind::Managed}); }
FAKE_ENTRY cuMemFreeHost(Address address) { return forget(address, {Kind::Pinned}); }
FAKE_ENTRY cuMemHostUnregister(Address address) { return forget(address, {Kind::Registered}); }

FAKE_ENTRY cuMemHostRegister_v2(Address address, std::size_t size, unsigned flags) {
  const Call call;
  require((address | size) % ::sysconf(_SC_PAGESIZE) == 0, "whole pages are registered");
  require(flags == 3, "the fake registers only portable, mapped memory");
  if (overlapping(address, size))
    return already_registered;
  driver().memory[address] = {&call.gpu(), Kind::Registered, size,
                              reinterpret_cast<std::byte*>(address)};
  return success;
}

FAKE_ENTRY cuMemHostGetDevicePointer_v2(Address* device, Address host, unsigned flags) {
  const Call call;
  *device = host;
  return flags == 0 && is_known(host) ? success : invalid_value;
}

FAKE_ENTRY cuMemcpy2DAsync_v2(const Copy2d* copy, Stream* stream) {
  const Call call;
  const std::byte* from = copy->from.resolved(copy->width, copy->height);
  std::byte* to = copy->to.resolved(copy->width, copy->height);
  if (!from || !to)
    return invalid_value;
  call.submit(stream, [from, to, shape = *copy] {
    for (std::size_t row = 0; row < shape.height; ++row)
      std::memcpy(to + row * shape.to.pitch, from + row * shape.from.pitch, shape.width);
  });
  const bool pageable = !is_known(copy->from.device) || !is_known(copy->to.device);
  return pageable ? call.wait() : call.gpu().fault;
}

FAKE_ENTRY cuMemcpyAsync(Address to, Address from, std::size_t size, Stream* stream) {
  const Copy2d copy{unified(from, size), unified(to, size), size, 1};
  return cuMemcpy2DAsync_v2(&copy, stream);
}

FAKE_ENTRY cuMemsetD2D8Async(Address address, std::size_t pitch, unsigned char value,
                             std::size_t width, std::size_t height, Stream* stream) {
  const Call call;
  std::byte* to = unified(address, pitch).resolved(width, height);
  if (!to || !is_known(address))
    return invalid_value;
  return call.submit(stream, [=] {
    for (std::size_t row = 0; row < height; ++row)
      std::memset(to + row * pitch, value, width);
  });
}

FAKE_ENTRY cuMemsetD8Async(Address address, unsigned char value, std::size_t size, Stream* stream) {
  return cuMemsetD2D8Async(address, size, value, size, 1, stream);
}

FAKE_ENTRY cuMemPrefetchAsync(Address address, std::size_t size, int device, Stream* stream) {
  const Call call;
  const auto* known = overlapping(address, size);
  if (!known || known->second.kind != Kind::Managed)
    return invalid_value;
  return call.submit(stream, [=] { std::printf("fake: prefetch %zu to %d\n", size, device); });
}

} // namespace fake

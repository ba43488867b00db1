#include "runtime/runtime.h"

#include "runtime/choice.h"
#include "runtime/work.h"

#include <algorithm>

namespace heddle {
namespace {

void give_back(const Allocation& allocation) {
  if (allocation.origin == Allocation::Origin::Registered)
    allocation.device->unpin({allocation.start, allocation.size});
  else if (allocation.origin != Allocation::Origin::Variable)
    allocation.device->deallocate(allocation.start, allocation.kind);
}

} // namespace

Runtime::Runtime(Settings settings, const Installation& installation)
    : settings_(std::move(settings)),
      compiler_(installation, processor_, DiskCache(settings_.cache_folder), settings_.compiling) {}

Expected<std::unique_ptr<Runtime>> Runtime::create(Settings settings,
                                                   std::span<const DeviceProvider> providers,
                                                   const Installation& installation) {
  HEDDLE_ASSERT(!providers.empty());
  std::unique_ptr<Runtime> runtime(new Runtime(std::move(settings), installation));
  for (ChosenDevice& chosen : HEDDLE_TRY(choose_devices(*runtime, providers))) {
    runtime->pools_.emplace_back(*runtime, *chosen.device);
    runtime->devices_.push_back(std::move(chosen.device));
    runtime->selection_.push_back(chosen.selector);
  }
  return runtime;
}

std::size_t Runtime::index_of(const Device& device) const {
  return std::ranges::find(devices_, &device, &std::unique_ptr<Device>::get) - devices_.begin();
}

Expected<std::byte*> Runtime::allocate(Device& device, std::size_t bytes, MemoryKind kind,
                                       unsigned flags, Owner owner) {
  HEDDLE_TRY(device.health());
  Expected<std::byte*> attempt = device.allocate(bytes, kind);
  // Devices may share the host's memory, so any of them may be holding what is needed.
  if (!attempt && std::ranges::count_if(pools_, &BlockPool::release) > 0)
    attempt = device.allocate(bytes, kind);
  std::byte* memory = HEDDLE_TRY(std::move(attempt));
  if (allocations_.add({.start = memory,
                        .size = bytes,
                        .kind = kind,
                        .device = &device,
                        .flags = flags,
                        .owner = owner}))
    return memory;
  device.deallocate(memory, kind);
  return user_error(
      ErrorCode::OutOfMemory,
      "cannot allocate at {}: the program freed host memory there without unregistering it",
      fmt::ptr(memory));
}

void Runtime::deallocate(const Allocation& allocation) {
  if (allocations_.remove(allocation.start))
    allocation.device->deallocate(allocation.start, allocation.kind);
}

void Runtime::deallocate_all(Owner owner) {
  const auto is_its = [&](const Allocation& allocation) {
    return allocation.owner == owner && (allocation.origin == Allocation::Origin::Allocated ||
                                         allocation.origin == Allocation::Origin::Registered);
  };
  std::ranges::for_each(allocations_.remove_if(is_its), give_back);
}

void Runtime::reset(Device& device) {
  std::ignore = device.synchronize();
  GraphMemory::forget_all(device);
  pool(device).forget();
  const auto is_its = [&](const Allocation& allocation) {
    return allocation.device == &device && allocation.origin != Allocation::Origin::Mapped;
  };
  std::ranges::for_each(allocations_.remove_if(is_its), give_back);
  device.reset();
}

} // namespace heddle

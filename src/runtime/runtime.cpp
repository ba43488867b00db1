#include "runtime/runtime.h"

#include <algorithm>

namespace heddle {

Runtime::Runtime(Settings settings, const Installation& installation)
    : settings_(std::move(settings)),
      compiler_(installation, processor_, DiskCache(settings_.cache_folder)) {}

Expected<std::unique_ptr<Runtime>> Runtime::create(Settings settings,
                                                   std::span<const DeviceProvider> providers,
                                                   const Installation& installation) {
  HEDDLE_ASSERT(!providers.empty());
  if (settings.devices.empty())
    settings.devices = {{.kind = providers.front().kind}};
  std::unique_ptr<Runtime> runtime(new Runtime(std::move(settings), installation));
  for (const DeviceSelector& selector : runtime->settings_.devices)
    HEDDLE_TRY(runtime->open(selector, providers));
  return runtime;
}

Status Runtime::open(const DeviceSelector& selector, std::span<const DeviceProvider> providers) {
  const auto provider = std::ranges::find(providers, selector.kind, &DeviceProvider::kind);
  if (provider == providers.end()) {
    std::string choices;
    for (const DeviceProvider& other : providers)
      choices += fmt::format("{}{}", choices.empty() ? "" : ", ", name_of(other.kind));
    return user_error(
        ErrorCode::InvalidDevice,
        "HEDDLE_DEVICE names '{}', but this build of Heddle has no such device; it has {}",
        selector.text(), choices);
  }
  std::vector<std::unique_ptr<Device>> found = HEDDLE_TRY(provider->open(*this));
  if (selector.index.value_or(0) >= found.size())
    return user_error(ErrorCode::InvalidDevice,
                      "HEDDLE_DEVICE names '{}', but this machine has {} such devices",
                      selector.text(), found.size());
  if (selector.index)
    devices_.push_back(std::move(found[*selector.index]));
  else
    std::ranges::move(found, std::back_inserter(devices_));
  return {};
}

std::size_t Runtime::index_of(const Device& device) const {
  return std::ranges::find(devices_, &device, &std::unique_ptr<Device>::get) - devices_.begin();
}

Expected<std::byte*> Runtime::allocate(Device& device, std::size_t bytes, MemoryKind kind,
                                       unsigned flags) {
  HEDDLE_TRY(device.health());
  std::byte* memory = HEDDLE_TRY(device.allocate(bytes, kind));
  if (allocations_.add(
          {.start = memory, .size = bytes, .kind = kind, .device = &device, .flags = flags}))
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

void Runtime::reset(Device& device) {
  std::ignore = device.synchronize();
  for (const Allocation& allocation : allocations_.remove_all_of(device))
    if (allocation.origin == Allocation::Origin::Allocated ||
        allocation.origin == Allocation::Origin::Released)
      device.deallocate(allocation.start, allocation.kind);
  device.reset();
}

} // namespace heddle

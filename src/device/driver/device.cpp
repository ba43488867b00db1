#include "device/driver/device.h"

#include "device/driver/image.h"

namespace heddle::driver {
namespace {

LimitName limit_name(Limit limit) {
  return limit == Limit::StackBytes         ? LimitName::StackBytes
         : limit == Limit::PrintBufferBytes ? LimitName::PrintBufferBytes
                                            : LimitName::HeapBytes;
}

} // namespace

Expected<std::vector<std::unique_ptr<Device>>>
make_devices(Runtime& runtime, std::vector<std::unique_ptr<Gpu>> gpus) {
  const auto pinned = std::make_shared<PinnedPages>();
  std::vector<std::unique_ptr<Device>> devices;
  for (std::unique_ptr<Gpu>& gpu : gpus) {
    DeviceProperties properties = HEDDLE_TRY(gpu->properties());
    devices.push_back(std::make_unique<GpuDevice>(
        std::make_unique<Context>(runtime, std::move(gpu), std::move(properties), pinned)));
  }
  return devices;
}

bool GpuDevice::is_akin_to(const Device& other) const {
  const auto* sibling = dynamic_cast<const GpuDevice*>(&other);
  return sibling && sibling->gpu().kind == gpu().kind;
}

std::size_t GpuDevice::limit(Limit limit) const {
  std::size_t value = 0;
  if (context_->enter())
    context_->gpu().get_limit(value, limit_name(limit));
  return value;
}

Status GpuDevice::set_limit(Limit limit, std::size_t value) {
  HEDDLE_TRY(context_->enter());
  return context_->check(context_->gpu().set_limit(limit_name(limit), value),
                         fmt::format("set a limit to {} bytes", value));
}

int GpuDevice::most_urgent_priority() const {
  int least = 0;
  int greatest = 0;
  if (context_->enter())
    context_->api().priority_range(&least, &greatest);
  return std::min(greatest, 0);
}

Expected<std::byte*> GpuDevice::allocate(std::size_t bytes, MemoryKind kind) {
  HEDDLE_TRY(context_->enter());
  context_->free_postponed();
  const Api& api = context_->api();
  std::byte* memory = nullptr;
  const Result result = kind == MemoryKind::Device ? api.allocate(&memory, bytes)
                        : kind == MemoryKind::Pinned
                            ? api.allocate_pinned(&memory, bytes, portable_and_mapped)
                            : api.allocate_managed(&memory, bytes, attach_globally);
  HEDDLE_TRY(context_->check(result, fmt::format("allocate {} bytes", bytes)));
  return memory;
}

std::uint64_t GpuDevice::available_memory() const {
  std::size_t available = 0;
  std::size_t total = 0;
  if (context_->enter()) {
    context_->free_postponed();
    context_->api().memory_info(&available, &total);
  }
  return available;
}

Status GpuDevice::pin(ByteView memory) {
  HEDDLE_TRY(context_->enter());
  return context_->pinned().add(*context_, memory);
}

Expected<std::unique_ptr<LoadedImage>> GpuDevice::load(const LinkedImage& image,
                                                       const ManagedStorage& managed) {
  return GpuImage::load(*context_, image, managed);
}

} // namespace heddle::driver

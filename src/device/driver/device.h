#pragma once

#include "device/driver/stream.h"

namespace heddle::driver {

class GpuDevice final : public Device {
public:
  explicit GpuDevice(std::unique_ptr<Context> context)
      : context_(std::move(context)), default_stream_(*this, *context_) {}

  const Gpu& gpu() const { return context_->gpu(); }

  const DeviceProperties& properties() const override { return context_->properties(); }
  bool is_akin_to(const Device& other) const override;
  std::size_t limit(Limit limit) const override;
  Status set_limit(Limit limit, std::size_t value) override;
  int most_urgent_priority() const override;

  Expected<std::byte*> allocate(std::size_t bytes, MemoryKind kind) override;
  void deallocate(std::byte* memory, MemoryKind kind) override {
    context_->deallocate(memory, kind);
  }
  std::uint64_t available_memory() const override;
  Status pin(ByteView memory) override;
  void unpin(ByteView memory) override { context_->pinned().remove(memory); }

  Stream& default_stream() override { return default_stream_; }
  Expected<std::unique_ptr<Stream>> create_stream(StreamOptions options) override {
    return GpuStream::create(*this, *context_, options);
  }
  Expected<std::unique_ptr<Event>> create_event() override { return GpuEvent::create(*context_); }
  Expected<std::unique_ptr<LoadedImage>> load(const LinkedImage& image,
                                              const ManagedStorage& managed) override;

  Status health() const override { return context_->health(); }
  Status synchronize() override { return context_->synchronize(); }
  void reset() override { context_->reset(); }

private:
  std::unique_ptr<Context> context_;
  GpuStream default_stream_;
};

} // namespace heddle::driver

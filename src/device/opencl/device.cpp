#include "device/opencl/device.h"

#include "device/opencl/image.h"
#include "device/opencl/stream.h"

namespace heddle {
namespace opencl {
namespace {

class OpenClDevice final : public Device {
public:
  OpenClDevice(Runtime& runtime, const Api& api, Hardware hardware)
      : context_(runtime, api, std::move(hardware)), worker_(context_),
        default_stream_(*this, {}, context_, worker_) {}

  const DeviceProperties& properties() const override { return context_.hardware.properties; }

  std::size_t limit(Limit limit) const override {
    return limit == Limit::StackBytes         ? stack_limit_.load()
           : limit == Limit::PrintBufferBytes ? worker_.print_limit.load()
                                              : 0;
  }

  Status set_limit(Limit limit, std::size_t value) override {
    if (limit == Limit::HeapBytes)
      return user_error(ErrorCode::NotSupported,
                        "a heap for malloc in kernels is not supported on this device");
    constexpr std::size_t most = 1 << 30;
    if (value > most)
      return user_error(ErrorCode::InvalidValue, "a limit of {} bytes is above the device's {}",
                        value, most);
    HEDDLE_TRY(synchronize());
    (limit == Limit::StackBytes ? stack_limit_ : worker_.print_limit) = value;
    return {};
  }

  Expected<std::byte*> allocate(std::size_t bytes, MemoryKind kind) override {
    return context_.allocate(bytes, kind);
  }
  void deallocate(std::byte* memory, MemoryKind /*kind*/) override { context_.deallocate(memory); }
  std::uint64_t available_memory() const override {
    return properties().memory_bytes - std::min(properties().memory_bytes, context_.used_bytes());
  }
  Status pin(ByteView memory) override {
    return context_.shares_all_memory() ? Status() : Device::pin(memory);
  }

  Stream& default_stream() override { return default_stream_; }
  Expected<std::unique_ptr<Stream>> create_stream(StreamOptions options) override {
    return std::make_unique<OpenClStream>(*this, options, context_, worker_);
  }
  Expected<std::unique_ptr<Event>> create_event() override {
    return std::make_unique<OpenClEvent>(worker_);
  }
  Expected<std::unique_ptr<LoadedImage>> load(const LinkedImage& image,
                                              const ManagedStorage& managed) override {
    return OpenClImage::load(context_, image, managed);
  }

  Status health() const override { return worker_.health.status(); }
  Status synchronize() override { return worker_.wait_for(worker_.latest()); }
  void reset() override {
    stack_limit_ = usual_stack_limit;
    worker_.print_limit = Worker::default_print_limit;
    worker_.health.clear();
  }

private:
  static constexpr std::size_t usual_stack_limit = 1 << 10;

  Context context_;
  Worker worker_;
  OpenClStream default_stream_;
  /// Any limit is met: with no recursion, a kernel gets all the stack that it needs.
  std::atomic<std::size_t> stack_limit_ = usual_stack_limit;
};

Expected<std::vector<std::unique_ptr<Device>>> open_all(Runtime& runtime) {
  const Api& api = *HEDDLE_TRY(Api::load());
  std::vector<std::unique_ptr<Device>> devices;
  for (Hardware& hardware : discover(api))
    devices.push_back(std::make_unique<OpenClDevice>(runtime, api, std::move(hardware)));
  if (devices.empty())
    return user_error(ErrorCode::NotFound, "no OpenCL driver offers a device");
  return devices;
}

} // namespace
} // namespace opencl

DeviceProvider opencl_device_provider() { return {DeviceKind::OpenCl, opencl::open_all}; }

} // namespace heddle

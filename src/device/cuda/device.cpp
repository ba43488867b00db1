#include "device/cuda/device.h"

#include "device/cuda/properties.h"
#include "device/driver/context.h"
#include "protocol/ptx.h"

namespace heddle {
namespace cuda {
namespace {

/// Works in the GPU's primary context, which it shares with any other library in the process.
class NvidiaGpu final : public driver::Gpu {
public:
  NvidiaGpu(std::shared_ptr<const Libcuda> libcuda, int ordinal, DeviceHandle device,
            DeviceProperties properties)
      : Gpu(*libcuda, DeviceKind::Cuda, ordinal), libcuda_(std::move(libcuda)), device_(device),
        properties_(std::move(properties)) {}

  ~NvidiaGpu() override {
    if (context_.load())
      libcuda_->release_context(device_);
  }

  Expected<DeviceProperties> properties() const override { return properties_; }
  std::string name_of(Result result) const override { return libcuda_->name_of(result); }

  GpuTarget target(unsigned threads) const override {
    return ptx::to_gpu_target(
        {.architecture = 10 * properties_.capability_major + properties_.capability_minor,
         .version = ptx::version_for_driver(libcuda_->version),
         .threads = threads});
  }

  // Other libraries may change the thread's context at any time, so it is set for every call.
  Result enter() override {
    if (!context_.load())
      if (const Result started = start(); started != Result::Success)
        return started;
    return libcuda_->set_context(context_);
  }

  // A reset does not release the context, and it is only usable once retained again.
  Result reset() override {
    const std::scoped_lock lock(mutex_);
    const Result result = libcuda_->reset_context(device_);
    if (context_.exchange(nullptr))
      libcuda_->release_context(device_);
    return result;
  }

  Result copy(std::byte* to, const std::byte* from, std::size_t bytes,
              driver::StreamHandle stream) override {
    return libcuda_->copy(to, from, bytes, stream);
  }

  Result copy_rows(const Copy& copy, driver::StreamHandle stream) override {
    const RowCopy rows{.from = {.address = copy.from.start, .pitch = copy.from.row_pitch},
                       .to = {.address = copy.to.start, .pitch = copy.to.row_pitch},
                       .row_bytes = copy.extent.row_bytes,
                       .rows = copy.extent.rows};
    return libcuda_->copy_rows(&rows, stream);
  }

  Status bind(driver::Context& context, const driver::LoadedKernel& kernel) override {
    if (kernel.variables.empty())
      return {};
    return context.upload(kernel, ptx::variable_table_symbol, std::as_bytes(kernel.variables));
  }

private:
  Result start() {
    const std::scoped_lock lock(mutex_);
    ContextHandle context = context_;
    const Result result = context ? Result::Success : libcuda_->retain_context(&context, device_);
    if (result == Result::Success)
      context_ = context;
    return result;
  }

  std::shared_ptr<const Libcuda> libcuda_;
  DeviceHandle device_;
  DeviceProperties properties_;
  std::mutex mutex_;
  std::atomic<ContextHandle> context_ = nullptr;
};

Expected<std::vector<std::unique_ptr<Device>>> open_gpus(Runtime& runtime) {
  const auto libcuda = HEDDLE_TRY(Libcuda::open(runtime.settings().cuda_driver));
  int count = 0;
  HEDDLE_TRY(libcuda->check(libcuda->device_count(&count), "count its GPUs"));
  std::vector<std::unique_ptr<driver::Gpu>> gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    DeviceHandle device = 0;
    HEDDLE_TRY(libcuda->check(libcuda->get_device(&device, ordinal), "find a GPU"));
    gpus.push_back(std::make_unique<NvidiaGpu>(libcuda, ordinal, device,
                                               HEDDLE_TRY(read_properties(*libcuda, device))));
  }
  return driver::make_devices(runtime, std::move(gpus));
}

} // namespace
} // namespace cuda

DeviceProvider cuda_device_provider() {
  return {.kind = DeviceKind::Cuda, .open = cuda::open_gpus, .offers_default = true};
}

} // namespace heddle

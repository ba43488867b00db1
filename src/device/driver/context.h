#pragma once

#include "device/driver/gpu.h"
#include "device/driver/pinned_pages.h"
#include "runtime/health.h"

namespace heddle::driver {

/// What the streams, events and images of one GPU share: the way into its driver, and the meaning
/// of what the driver returns.
class Context {
public:
  Context(Runtime& runtime, std::unique_ptr<Gpu> gpu, DeviceProperties properties,
          std::shared_ptr<PinnedPages> pinned);

  Runtime& runtime() const { return runtime_; }
  Gpu& gpu() const { return *gpu_; }
  const Api& api() const { return gpu_->api; }
  const DeviceProperties& properties() const { return properties_; }
  PinnedPages& pinned() const { return *pinned_; }
  /// Such as "cuda:0 (NVIDIA H100)".
  const std::string& name() const { return name_; }
  Status health() const { return health_.status(); }
  /// Rises with each reset, which destroys every handle.
  unsigned generation() const { return generation_; }

  /// Comes before any call of the driver. Fails if the device has.
  Status enter();
  /// Turns the result of trying to `action` into an error. A kernel's fault may come back from any
  /// call, and stops the device.
  Status check(Result result, std::string_view action);

  /// Copies from the host at once, whatever the streams are doing.
  Status upload(std::byte* to, ByteView bytes);
  /// Copies to a variable in a kernel's code, if it has one of that name.
  Status upload(const LoadedKernel& kernel, const char* variable, ByteView bytes);

  /// A driver does not say which kernel failed, so those that may be running are remembered.
  void note_launch(const KernelInfo& kernel, StreamHandle stream);
  /// Waits for one stream, or for all.
  Status synchronize(std::optional<StreamHandle> stream = {});
  /// Ends a wait or a query. Any failure of one stops the device.
  Status finish_wait(Result result);

  /// Runs a stream's callback, in which the driver may not be called.
  void run_callback(const Stream::Callback& callback, Result result);
  /// From within a callback, the memory is freed by the next `free_postponed`.
  void deallocate(std::byte* memory, MemoryKind kind);
  void free_postponed();

  void reset();

private:
  struct Suspect {
    const KernelInfo* kernel;
    StreamHandle stream;
    std::uint64_t launch; ///< The number of its latest.
  };

  std::string describe(Result result) const;
  Status stop(Result result);
  std::string name_suspects();

  Runtime& runtime_;
  std::unique_ptr<Gpu> gpu_;
  DeviceProperties properties_;
  std::shared_ptr<PinnedPages> pinned_;
  std::string name_;
  Health health_;
  std::atomic<bool> started_ = false;
  std::atomic<unsigned> generation_ = 1;

  std::mutex mutex_; ///< For what follows. Never held during a call of the driver.
  std::atomic<std::uint64_t> launches_ = 0;
  std::vector<Suspect> suspects_;
  std::vector<std::pair<std::byte*, MemoryKind>> postponed_;
};

} // namespace heddle::driver

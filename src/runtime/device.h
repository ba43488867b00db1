// What a device must do. Any thread may call anything here. Arguments have been checked by the
// time they arrive.
#pragma once

#include "runtime/kernel.h"
#include "runtime/properties.h"
#include "runtime/transfer.h"

#include <chrono>
#include <functional>
#include <memory>

struct CUstream_st;

namespace heddle {

class Device;

enum class MemoryKind : std::uint8_t { Device, Pinned, Managed };

/// An API's number for that whose end is also the end of a stream or an allocation.
enum class Owner : std::uintptr_t { None };

/// Where some memory lies in a file that this process has open.
struct FilePlace {
  int descriptor = -1;
  std::uint64_t offset = 0;
};

/// A point in a stream's work. One that has never been recorded counts as reached.
class Event {
public:
  virtual ~Event() = default;

  virtual bool is_recorded() const = 0;
  virtual bool is_reached() const = 0;
  virtual Status synchronize() = 0;
  /// Both are events of one device, and have been reached.
  virtual Expected<std::chrono::nanoseconds> time_since(const Event& start) const = 0;
};

struct StreamOptions {
  /// Its work waits for the default stream's earlier work, and the other way round.
  bool blocking = true;
  int priority = 0; ///< Lower is more urgent.
  Owner owner = Owner::None;
};

/// Work that runs in order, while the caller goes on. The work outlives the Stream.
class Stream {
public:
  /// Is told whether the device has failed, and may use the runtime only to free memory.
  using Callback = std::function<void(const Status&)>;
  /// Does some of its pieces, in any order with the others. It must not use the runtime.
  /// If it fails, that is as a kernel's fault.
  using Task = std::function<Status(std::uint64_t first, std::uint64_t count)>;

  Stream(Device& device, StreamOptions options) : device_(device), options_(options) {}
  virtual ~Stream() = default;

  Device& device() const { return device_; }
  StreamOptions options() const { return options_; }

  /// Copies the arguments before it returns. The kernel is one of this device's.
  Status launch(Kernel& kernel, const Launch& launch);
  Status copy(const Copy& copy);
  Status fill(const Fill& fill);
  /// A hint that managed memory will next be used by a device, or by the host if that is null.
  virtual Status prefetch(ByteView /*memory*/, const Device* /*destination*/) { return {}; }
  virtual Status call(Callback callback) = 0;
  /// Has the host do a task, unless the device has failed. A CPU's workers share its pieces.
  virtual Status compute(std::uint64_t pieces, Task task);
  /// The event is one of this device's.
  virtual Status record(Event& event) = 0;
  /// Later work waits for the event as it is recorded now, on any device akin to this one.
  virtual Status wait_for(const Event& event) = 0;

  /// The same stream as NVIDIA's driver knows it, for NVIDIA's libraries, if it is one of that
  /// driver's. Its context becomes the calling thread's.
  virtual std::optional<CUstream_st*> enter_as_nvidias() { return std::nullopt; }

  /// Whether it only keeps its work, in a graph.
  virtual bool is_capturing() const { return false; }

  virtual bool is_idle() const = 0;
  virtual Status synchronize() = 0;

protected:
  virtual Status submit(Kernel& kernel, const Launch& launch) = 0;
  virtual Status submit(const Copy& copy) = 0;
  virtual Status submit(const Fill& fill) = 0;

private:
  Device& device_;
  StreamOptions options_;
};

/// An image that can run.
struct LinkedImage {
  ByteView bytes;
  Digest digest;
  std::vector<KernelInfo> kernels;
  std::vector<VariableInfo> variables;
};

/// Where the host keeps an image's managed variables.
struct ManagedStorage {
  std::vector<std::byte*> addresses; ///< One for each variable; null where the host has none.
  bool in_use = false;               ///< Another device has already given them their values.
};

/// An image's code and variables on one device, numbered as in the image.
class LoadedImage {
public:
  virtual ~LoadedImage() = default;

  virtual Kernel& kernel(std::size_t index) = 0;
  virtual std::byte* variable(std::size_t index) = 0;
};

class Device {
public:
  virtual ~Device() = default;

  virtual const DeviceProperties& properties() const = 0;
  /// Whether its streams can wait for the other's events and copy the other's memory.
  virtual bool is_akin_to(const Device& other) const { return this == &other; }
  /// Of a stream. The least urgent is 0.
  virtual int most_urgent_priority() const { return 0; }
  virtual std::size_t limit(Limit limit) const = 0;
  virtual Status set_limit(Limit limit, std::size_t value) = 0;

  /// Aligned to 256 bytes.
  virtual Expected<std::byte*> allocate(std::size_t bytes, MemoryKind kind) = 0;
  /// No work may still use the memory.
  virtual void deallocate(std::byte* memory, MemoryKind kind) = 0;
  virtual std::uint64_t available_memory() const = 0;
  /// Lets kernels use the program's own memory, at the same addresses, until `unpin`.
  virtual Status pin(ByteView /*memory*/) {
    return user_error(ErrorCode::NotSupported,
                      "registering host memory is not supported on this device");
  }
  virtual void unpin(ByteView /*memory*/) {}
  /// Moves an allocation to a file that other processes can map. It keeps its address and contents.
  virtual Expected<FilePlace> share(std::byte* /*memory*/) {
    return user_error(ErrorCode::NotSupported,
                      "sharing memory between processes is not supported on this device");
  }

  virtual Stream& default_stream() = 0;
  virtual Expected<std::unique_ptr<Stream>> create_stream(StreamOptions options) = 0;
  virtual Expected<std::unique_ptr<Event>> create_event() = 0;

  /// The image outlives the result, which outlives all launches of its kernels.
  virtual Expected<std::unique_ptr<LoadedImage>> load(const LinkedImage& image,
                                                      const ManagedStorage& managed) = 0;

  /// The fault that stopped the device, if there was one. It has been reported on standard error.
  /// From then on the device skips its work, and every wait returns the fault.
  virtual Status health() const = 0;
  /// Waits for the work that has been submitted to any stream.
  virtual Status synchronize() = 0;
  /// Forgets any fault and restores the limits. The device is idle.
  virtual void reset() = 0;
};

} // namespace heddle

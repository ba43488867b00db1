// Devices, streams and events. All are cheap to copy, and a copy names the same thing.
#pragma once

#include "error.h"

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

struct CUstream_st;

namespace heddle::native {

class Stream;

/// One of the devices that HEDDLE_DEVICE chose. They are numbered as CUDA numbers them.
class HEDDLE_API Device {
public:
  explicit Device(int ordinal, Site site = Site::here());

  static std::vector<Device> all(Site site = Site::here());
  /// Where this thread's work goes unless it says otherwise. cudaSetDevice changes it too.
  static Device current(Site site = Site::here());
  void make_current() const;

  int ordinal() const { return ordinal_; }
  std::string name() const;
  /// As in HEDDLE_DEVICE: "cpu", "reference", "cuda", "hip" or "opencl".
  std::string kind() const;
  unsigned processors() const;
  std::uint64_t memory_bytes() const;
  bool shares_host_memory() const;
  /// Whether it has few cores, each fastest alone on a long stretch of memory.
  bool prefers_long_runs() const;

  /// Its work waits for the earlier work of the device's other streams, and the other way round.
  Stream default_stream() const;
  void wait(Site site = Site::here()) const;

  friend bool operator==(Device left, Device right) { return left.ordinal_ == right.ordinal_; }
  friend bool operator!=(Device left, Device right) { return !(left == right); }

private:
  int ordinal_;
};

/// A point in a stream's work. One that no stream recorded counts as reached.
class HEDDLE_API Event {
public:
  bool is_reached() const;
  void wait(Site site = Site::here()) const;
  /// Waits for both, which are of one device.
  std::chrono::duration<double> time_since(const Event& start, Site site = Site::here()) const;

private:
  friend class Stream;
  struct State;
  std::shared_ptr<State> state_;
};

/// Work that runs in order while the host goes on. The work outlives the stream.
class HEDDLE_API Stream {
public:
  /// Makes a new one.
  explicit Stream(Device device = Device::current(), Site site = Site::here());
  /// Names a cudaStream_t, which stays the caller's to destroy.
  static Stream borrow(CUstream_st* handle, Site site = Site::here());

  Device device() const { return device_; }
  /// The same stream as a cudaStream_t.
  CUstream_st* native_handle() const { return handle_.get(); }

  Event record(Site site = Site::here()) const;
  /// Makes later work wait for an event of any stream or device.
  void wait_for(const Event& event, Site site = Site::here()) const;
  bool is_idle(Site site = Site::here()) const;
  void wait(Site site = Site::here()) const;

private:
  friend class Device;
  Stream(Device device, std::shared_ptr<CUstream_st> handle)
      : device_(device), handle_(std::move(handle)) {}

  Device device_;
  std::shared_ptr<CUstream_st> handle_;
};

/// Waits for every device.
HEDDLE_API void wait(Site site = Site::here());

/// The last argument of a loop, a copy or an algorithm.
struct Options {
  std::optional<Device> device{}; ///< For its default stream.
  std::optional<Stream> stream{};
  unsigned workers = 0; ///< How many of a CPU's threads may take part; 0 for all.
  unsigned grain = 0; ///< How many indices of a loop go to a worker together; 0 to let Heddle pick.
  Site site = Site::here();
};

namespace detail {
/// Gives `options` a stream. If they choose nothing, it is that of the device that has `memory`.
HEDDLE_API Options settle(Options options, const void* memory);
} // namespace detail

} // namespace heddle::native

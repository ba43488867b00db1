#pragma once

#include "device/opencl/discovery.h"
#include "runtime/runtime.h"

#include <map>
#include <mutex>

namespace heddle::opencl {

class Context;

/// An allocation that the device's own parts make, and free when they go.
struct FreeMemory {
  Context* context;
  void operator()(std::byte* memory) const;
};
using OwnedMemory = std::unique_ptr<std::byte, FreeMemory>;

/// One device's OpenCL context, its one queue and its shared virtual memory. The driver is started
/// by the first use, since the device may only be listed.
class Context {
public:
  Context(Runtime& runtime, const Api& api, Hardware hardware)
      : runtime(runtime), api(api), hardware(std::move(hardware)) {}
  ~Context();

  /// Whoever calls the driver holds the result meanwhile.
  Expected<std::shared_lock<std::shared_mutex>> enter();
  cl_context handle() const { return context_; }
  /// Turns the result of trying to `action` into an error.
  Status check(cl_int code, std::string_view action) const;

  Expected<std::byte*> allocate(std::size_t bytes, MemoryKind kind, std::size_t alignment = 256);
  Expected<OwnedMemory> allocate_own(std::size_t bytes, MemoryKind kind = MemoryKind::Device,
                                     std::size_t alignment = 256);
  void deallocate(std::byte* memory);
  std::uint64_t used_bytes() const { return used_bytes_; }
  bool shares_all_memory() const { return hardware.sharing & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM; }

  // These wait for their work.
  Status copy(const Copy& copy);
  Status copy(std::byte* to, ByteView from) { return copy({{to}, {from.data()}, {from.size()}}); }
  Status fill(const Fill& fill);
  /// Runs `kernel` with `parameters` as its launch header and arguments. One thread at a time may.
  Status run(cl_kernel kernel, ByteView parameters, std::size_t local_bytes, Dim3 grid, Dim3 group,
             std::string_view action);

  Runtime& runtime;
  const Api& api;
  const Hardware hardware;

private:
  struct Block {
    void* start;
    std::size_t bytes;
  };

  Status start();
  /// Waits for the queue, even if `code` says that the last command could not join it.
  Status finish(cl_int code, std::string_view action);

  std::once_flag started_;
  Status start_status_;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  OwnedMemory parameters_;

  std::mutex memory_mutex_;
  std::map<std::byte*, Block> blocks_;
  std::atomic<std::uint64_t> used_bytes_ = 0;
};

} // namespace heddle::opencl

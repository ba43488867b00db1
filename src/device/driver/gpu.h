// NVIDIA's driver API and AMD's HIP are nearly one interface under two names. This room builds a
// Device on what they have in common; a vendor's room supplies an Api and a Gpu.
#pragma once

#include "runtime/runtime.h"

namespace heddle::driver {

/// What a call returns. These have the same numbers in both drivers; others may occur.
enum class Result : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  ShutDown = 4,
  NoDevice = 100,
  InvalidHandle = 400,
  NotFound = 500,
  NotReady = 600,
  IllegalAddress = 700,
  OutOfResources = 701,
  Timeout = 702,
  AssertFailed = 710,
  StackError = 714,
  IllegalInstruction = 715,
  MisalignedAddress = 716,
  InvalidAddressSpace = 717,
  InvalidProgramCounter = 718,
  LaunchFailed = 719,
  NotSupported = 801,
};

using StreamHandle = struct OpaqueStream*; ///< Null is the default stream.
using EventHandle = struct OpaqueEvent*;
using ModuleHandle = struct OpaqueModule*;
using FunctionHandle = struct OpaqueFunction*;

enum class FunctionAttribute : int {
  MaxThreads = 0,
  LocalBytes = 3,
  Registers = 4,
  MaxDynamicSharedBytes = 8,
  SharedCarveout = 9,
};
enum class LimitName : int { StackBytes = 0, PrintBufferBytes = 1, HeapBytes = 2 };
enum class LoadOption : int { ErrorLog = 5, ErrorLogBytes = 6 };

inline constexpr unsigned portable_and_mapped = 0x3; ///< For allocate_pinned and pin.
inline constexpr unsigned attach_globally = 0x1;     ///< For allocate_managed.
inline constexpr unsigned non_blocking = 0x1;        ///< For create_stream.

/// The entry points whose parameters are the same in both drivers.
struct Api {
  using Callback = void(StreamHandle, Result, void* data);

  Result (*synchronize)();
  Result (*get_limit)(std::size_t* value, LimitName);
  Result (*set_limit)(LimitName, std::size_t value);
  Result (*priority_range)(int* least, int* greatest);

  Result (*memory_info)(std::size_t* available, std::size_t* total);
  Result (*allocate)(std::byte** memory, std::size_t bytes);
  Result (*allocate_managed)(std::byte** memory, std::size_t bytes, unsigned flags);
  Result (*allocate_pinned)(std::byte** memory, std::size_t bytes, unsigned flags);
  Result (*deallocate)(std::byte* memory);
  Result (*deallocate_pinned)(std::byte* memory);
  Result (*pin)(std::byte* memory, std::size_t bytes, unsigned flags);
  Result (*unpin)(std::byte* memory);
  Result (*mapped_address)(std::byte** on_device, std::byte* on_host, unsigned flags);
  Result (*fill)(std::byte* to, unsigned char value, std::size_t bytes, StreamHandle);
  Result (*fill_rows)(std::byte* to, std::size_t pitch, unsigned char value, std::size_t row_bytes,
                      std::size_t rows, StreamHandle);
  Result (*prefetch)(const std::byte* memory, std::size_t bytes, int ordinal, StreamHandle);

  Result (*create_stream)(StreamHandle* stream, unsigned flags, int priority);
  Result (*destroy_stream)(StreamHandle);
  Result (*query_stream)(StreamHandle);
  Result (*synchronize_stream)(StreamHandle);
  Result (*wait_for_event)(StreamHandle, EventHandle, unsigned flags);
  /// Unlike a host function, a callback runs even after a fault.
  Result (*add_callback)(StreamHandle, Callback*, void* data, unsigned flags);

  Result (*create_event)(EventHandle* event, unsigned flags);
  Result (*destroy_event)(EventHandle);
  Result (*record_event)(EventHandle, StreamHandle);
  Result (*query_event)(EventHandle);
  Result (*synchronize_event)(EventHandle);
  Result (*elapsed_time)(float* milliseconds, EventHandle start, EventHandle end);

  Result (*load_module)(ModuleHandle* module, const void* code, unsigned count, LoadOption* options,
                        void** values);
  Result (*unload_module)(ModuleHandle);
  Result (*find_function)(FunctionHandle* function, ModuleHandle, const char* name);
  Result (*find_variable)(std::byte** address, std::size_t* bytes, ModuleHandle, const char* name);
  Result (*get_attribute)(int* value, FunctionAttribute, FunctionHandle);
  /// Null if a kernel needs no permission to use all of shared memory.
  Result (*set_attribute)(FunctionHandle, FunctionAttribute, int value);
  Result (*occupancy)(int* blocks, FunctionHandle, int threads, std::size_t dynamic_shared_bytes);
  Result (*launch)(FunctionHandle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z,
                   unsigned dynamic_shared_bytes, StreamHandle, void** parameters, void** extra);
  /// Null unless DeviceProperties::cooperative_launch.
  Result (*launch_cooperatively)(FunctionHandle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                 unsigned block_x, unsigned block_y, unsigned block_z,
                                 unsigned dynamic_shared_bytes, StreamHandle, void** parameters);
};

/// One kernel as the driver holds it.
struct LoadedKernel {
  const KernelInfo& info;
  std::span<std::byte* const> variables; ///< The address of each of its image's.
  ModuleHandle module = nullptr;
  FunctionHandle function = nullptr;
};

class Context;

/// One GPU, as far as the drivers differ. Everything from `copy` on is called after `enter`.
class Gpu {
public:
  Gpu(const Api& api, DeviceKind kind, int ordinal) : api(api), kind(kind), ordinal(ordinal) {}
  virtual ~Gpu() = default;

  /// Must not start the GPU, which takes time and memory: it may only be listed.
  virtual Expected<DeviceProperties> properties() const = 0;
  /// The driver's own name for it, such as "CUDA_ERROR_LAUNCH_TIMEOUT".
  virtual std::string name_of(Result result) const = 0;
  /// What to compile for. Unless `threads` is 0, a block of that many must fit the registers.
  virtual GpuTarget target(unsigned threads) const = 0;

  /// Starts the GPU if need be, and directs this thread's calls of the driver to it.
  virtual Result enter() = 0;
  /// Destroys all that the driver holds for this GPU, a fault included.
  virtual Result reset() = 0;

  /// Either address may be of any memory that the driver knows, or of pageable memory.
  virtual Result copy(std::byte* to, const std::byte* from, std::size_t bytes, StreamHandle) = 0;
  /// The same for one slice. May refuse its pitches with InvalidValue.
  virtual Result copy_rows(const Copy& copy, StreamHandle) = 0;

  virtual Result get_limit(std::size_t& value, LimitName limit) {
    return api.get_limit(&value, limit);
  }
  virtual Result set_limit(LimitName limit, std::size_t value) {
    return api.set_limit(limit, value);
  }

  /// Tells newly loaded code what it must know, such as where its variables are.
  virtual Status bind(Context& context, const LoadedKernel& kernel) = 0;
  /// By default, passes the kernel's own parameters and no others.
  virtual Result launch(const LoadedKernel& kernel, const Launch& launch, StreamHandle stream);
  /// After each wait: shows what kernels have printed, and returns any fault that they reported,
  /// where the driver does not. In a stream's callback it may not call the driver.
  virtual Status collect_reports() { return {}; }

  const Api& api;
  const DeviceKind kind;
  const int ordinal; ///< The driver's number for it.
};

/// The devices for all the GPUs of one driver.
Expected<std::vector<std::unique_ptr<Device>>> make_devices(Runtime& runtime,
                                                            std::vector<std::unique_ptr<Gpu>> gpus);

} // namespace heddle::driver

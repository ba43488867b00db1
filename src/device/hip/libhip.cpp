#include "device/hip/libhip.h"

#include "support/library.h"

#include <unistd.h>

namespace heddle::hip {
namespace {

constexpr int oldest_major_version = 6;
constexpr int version_per_major = 10'000'000;
/// What hipInit returns, instead of NoDevice, when the kernel's driver offers none.
constexpr Result invalid_device{101};

void bind_entry_points(Library& library, Libhip& api) {
  library.bind(api.error_name, "hipGetErrorName");
  library.bind(api.device_count, "hipGetDeviceCount");
  library.bind(api.describe, "hipGetDevicePropertiesR0600");
  library.bind(api.device_attribute, "hipDeviceGetAttribute");
  library.bind(api.set_device, "hipSetDevice");
  library.bind(api.reset_device, "hipDeviceReset");
  library.bind(api.synchronize, "hipDeviceSynchronize");
  library.bind(api.get_limit, "hipDeviceGetLimit");
  library.bind(api.set_limit, "hipDeviceSetLimit");
  library.bind(api.priority_range, "hipDeviceGetStreamPriorityRange");

  library.bind(api.memory_info, "hipMemGetInfo");
  library.bind(api.allocate, "hipMalloc");
  library.bind(api.allocate_managed, "hipMallocManaged");
  library.bind(api.allocate_pinned, "hipHostMalloc");
  library.bind(api.deallocate, "hipFree");
  library.bind(api.deallocate_pinned, "hipHostFree");
  library.bind(api.pin, "hipHostRegister");
  library.bind(api.unpin, "hipHostUnregister");
  library.bind(api.mapped_address, "hipHostGetDevicePointer");
  library.bind(api.copy, "hipMemcpyAsync");
  library.bind(api.copy_rows, "hipMemcpy2DAsync");
  library.bind(api.fill, "hipMemsetD8Async");
  // Its value is an int, which travels in the same register, and only the low byte counts.
  library.bind(api.fill_rows, "hipMemset2DAsync");
  library.bind(api.prefetch, "hipMemPrefetchAsync");

  library.bind(api.create_stream, "hipStreamCreateWithPriority");
  library.bind(api.destroy_stream, "hipStreamDestroy");
  library.bind(api.query_stream, "hipStreamQuery");
  library.bind(api.synchronize_stream, "hipStreamSynchronize");
  library.bind(api.wait_for_event, "hipStreamWaitEvent");
  library.bind(api.add_callback, "hipStreamAddCallback");

  library.bind(api.create_event, "hipEventCreateWithFlags");
  library.bind(api.destroy_event, "hipEventDestroy");
  library.bind(api.record_event, "hipEventRecord");
  library.bind(api.query_event, "hipEventQuery");
  library.bind(api.synchronize_event, "hipEventSynchronize");
  library.bind(api.elapsed_time, "hipEventElapsedTime");

  library.bind(api.load_module, "hipModuleLoadDataEx");
  library.bind(api.unload_module, "hipModuleUnload");
  library.bind(api.find_function, "hipModuleGetFunction");
  library.bind(api.find_variable, "hipModuleGetGlobal");
  library.bind(api.get_attribute, "hipFuncGetAttribute");
  library.bind(api.occupancy, "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor");
  library.bind(api.launch, "hipModuleLaunchKernel");
}

Expected<Library> open_library(const std::string& name) {
  if (!name.empty())
    return Library::open(name).map_error([](const Error& error) {
      return Error{ErrorCode::System, "HEDDLE_HIP_DRIVER cannot be opened: " + error.message};
    });
  // HIP brings an LLVM with it, which a machine without the GPU should not pay to load.
  if (::access("/dev/kfd", F_OK) != 0)
    return user_error(ErrorCode::NotFound, "AMD's driver is missing: there is no /dev/kfd");
  for (const char* folder : {"", "/opt/rocm/lib/"})
    for (const char* version : {"7", "6", "5"})
      if (auto library = Library::open(fmt::format("{}libamdhip64.so.{}", folder, version)))
        return library;
  return user_error(ErrorCode::NotFound,
                    "AMD's HIP runtime is missing: no libamdhip64.so.7 or .6 can be loaded");
}

} // namespace

Expected<std::shared_ptr<const Libhip>> Libhip::open(const std::string& name) {
  Library library = HEDDLE_TRY(open_library(name));
  auto api = std::make_shared<Libhip>();
  Result (*get_version)(int* version) = nullptr;
  Result (*initialise)(unsigned flags) = nullptr;
  library.bind(get_version, "hipRuntimeGetVersion");
  library.bind(initialise, "hipInit");
  bind_entry_points(library, *api);

  if (int version = 0; get_version && get_version(&version) == Result::Success &&
                       version / version_per_major < oldest_major_version)
    return user_error(ErrorCode::NotSupported,
                      "AMD's HIP runtime is too old: it is version {}, and Heddle needs {}",
                      version / version_per_major, oldest_major_version);
  if (!library.first_missing().empty())
    return user_error(ErrorCode::NotSupported, "the library opened as AMD's HIP runtime has no {}",
                      library.first_missing());

  const Result started = initialise(0);
  if (started == Result::NoDevice || started == invalid_device)
    return user_error(ErrorCode::NotFound, "AMD's HIP runtime finds no GPU that it may use");
  HEDDLE_TRY(api->check(started, "start"));
  return api;
}

Status Libhip::check(Result result, std::string_view action) const {
  if (result == Result::Success)
    return {};
  return user_error(ErrorCode::System, "AMD's HIP runtime cannot {}: it returned {} ({})", action,
                    error_name(result), static_cast<int>(result));
}

} // namespace heddle::hip

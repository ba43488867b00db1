#include "device/opencl/api.h"

#include "support/library.h"

#include <cstdlib>
#include <mutex>

namespace heddle::opencl {
namespace {

Expected<Api> open_loader() {
  Expected<Library> loader = Library::open("libOpenCL.so.1");
  if (!loader)
    return user_error(ErrorCode::NotFound, "no OpenCL loader is installed ({})",
                      loader.error().message);
  Api api{};
#define HEDDLE_BIND(name) loader->bind(api.name, #name);
  HEDDLE_OPENCL_FUNCTIONS(HEDDLE_BIND)
#undef HEDDLE_BIND
  if (!loader->first_missing().empty())
    return user_error(ErrorCode::NotSupported, "the OpenCL loader is older than 2.1: it lacks {}",
                      loader->first_missing());
  return api;
}

} // namespace

Expected<const Api*> Api::load() {
  static const Expected<Api>& api = *new Expected<Api>(open_loader());
  return api.map([](const Api& loaded) { return &loaded; });
}

Expected<std::shared_lock<std::shared_mutex>> hold_drivers() {
  static std::shared_mutex& mutex = *new std::shared_mutex;
  static bool has_ended = false;
  // The drivers are loaded by now, so this runs before their own handlers.
  [[maybe_unused]] static const int registered = std::atexit([] {
    const std::scoped_lock lock(mutex);
    has_ended = true;
  });
  std::shared_lock lock(mutex);
  if (has_ended)
    return user_error(ErrorCode::ShuttingDown, "the process is ending, and OpenCL has shut down");
  return lock;
}

std::string describe(cl_int code) {
  switch (code) {
#define HEDDLE_NAME(name)                                                                          \
  case name: return fmt::format(#name " ({})", code);
    HEDDLE_NAME(CL_DEVICE_NOT_FOUND)
    HEDDLE_NAME(CL_DEVICE_NOT_AVAILABLE)
    HEDDLE_NAME(CL_COMPILER_NOT_AVAILABLE)
    HEDDLE_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    HEDDLE_NAME(CL_OUT_OF_RESOURCES)
    HEDDLE_NAME(CL_OUT_OF_HOST_MEMORY)
    HEDDLE_NAME(CL_MEM_COPY_OVERLAP)
    HEDDLE_NAME(CL_BUILD_PROGRAM_FAILURE)
    HEDDLE_NAME(CL_INVALID_VALUE)
    HEDDLE_NAME(CL_INVALID_OPERATION)
    HEDDLE_NAME(CL_INVALID_WORK_GROUP_SIZE)
#undef HEDDLE_NAME
  default: return fmt::format("OpenCL error {}", code);
  }
}

} // namespace heddle::opencl

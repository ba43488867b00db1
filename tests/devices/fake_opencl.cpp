// An OpenCL loader with two poor platforms. The first fails to start. The second has a device with
// no doubles, no cores, and sub-groups of size 0, which can hold memory but run nothing.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>

namespace {

template <class Handle> Handle handle(std::uintptr_t number) {
  return reinterpret_cast<Handle>(number);
}

struct Question {
  std::size_t room;
  void* answer;
  std::size_t* size;

  cl_int bytes(std::span<const std::byte> value) const {
    if (answer && room < value.size())
      return CL_INVALID_VALUE;
    if (answer)
      std::memcpy(answer, value.data(), value.size());
    if (size)
      *size = value.size();
    return CL_SUCCESS;
  }
  template <class Value> cl_int value(Value value) const {
    return bytes(std::as_bytes(std::span(&value, 1)));
  }
  cl_int text(std::string_view text) const {
    return bytes(std::as_bytes(std::span(text.begin(), text.size() + 1)));
  }
};

} // namespace

#pragma GCC visibility push(default)
extern "C" {

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  for (cl_uint index = 0; index < room && index < 2; ++index)
    platforms[index] = handle<cl_platform_id>(index + 1);
  if (count)
    *count = 2;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id, cl_platform_info, size_t room, void* answer,
                         size_t* size) {
  return Question{room, answer, size}.text("Broken platform");
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type, cl_uint, cl_device_id* devices,
                      cl_uint* count) {
  if (platform == handle<cl_platform_id>(1))
    return CL_OUT_OF_HOST_MEMORY;
  if (devices)
    *devices = handle<cl_device_id>(1);
  if (count)
    *count = 1;
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id, cl_device_info name, size_t room, void* answer, size_t* size) {
  const Question question{room, answer, size};
  switch (name) {
  case CL_DEVICE_NAME: return question.text("Weak device");
  case CL_DEVICE_IL_VERSION: return question.text("SPIR-V_1.2");
  case CL_DEVICE_AVAILABLE: return question.value<cl_bool>(CL_TRUE);
  case CL_DEVICE_ADDRESS_BITS: return question.value<cl_uint>(64);
  case CL_DEVICE_GLOBAL_MEM_SIZE: return question.value<cl_ulong>(1 << 30);
  case CL_DEVICE_SVM_CAPABILITIES:
    return question.value<cl_bitfield>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
  case CL_DEVICE_MAX_COMPUTE_UNITS: return question.value<cl_uint>(0);
  case 0x4108: return question.value<std::size_t>(0); // CL_DEVICE_SUB_GROUP_SIZES_INTEL
  default: return CL_INVALID_VALUE;
  }
}

cl_context clCreateContext(const cl_context_properties*, cl_uint, const cl_device_id*,
                           void (*)(const char*, const void*, size_t, void*), void*, cl_int*) {
  return handle<cl_context>(1);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context, cl_device_id,
                                                    const cl_queue_properties*, cl_int*) {
  return handle<cl_command_queue>(1);
}

void* clSVMAlloc(cl_context, cl_svm_mem_flags, size_t bytes, cl_uint) { return std::malloc(bytes); }
void clSVMFree(cl_context, void* memory) { std::free(memory); }

/// The linker gives this the names of all the other functions.
cl_int refuse() { return CL_INVALID_OPERATION; }

} // extern "C"
#pragma GCC visibility pop

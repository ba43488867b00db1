// OpenCL's entry points, from an ICD loader that is opened at run time.
#pragma once

#include "support/error.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <algorithm>
#include <shared_mutex>
#include <vector>

namespace heddle::opencl {

// clang-format off
#define HEDDLE_OPENCL_FUNCTIONS(X)                                                                 \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                    \
  X(clCreateContext) X(clReleaseContext)                                                           \
  X(clCreateCommandQueueWithProperties) X(clReleaseCommandQueue) X(clFinish)                       \
  X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill)                          \
  X(clCreateProgramWithIL) X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram)          \
  X(clCreateKernel) X(clGetKernelWorkGroupInfo) X(clReleaseKernel)                                 \
  X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clEnqueueNDRangeKernel)   \
  X(clGetEventInfo) X(clReleaseEvent)
// clang-format on

struct Api {
#define HEDDLE_DECLARE(name) decltype(&::name) name;
  HEDDLE_OPENCL_FUNCTIONS(HEDDLE_DECLARE)
#undef HEDDLE_DECLARE

  /// The error is NotFound if there is no loader.
  static Expected<const Api*> load();
};

/// Drivers take themselves apart when the process ends, before a program's own destructors have
/// run. That waits for whoever holds the result, and afterwards this fails.
Expected<std::shared_lock<std::shared_mutex>> hold_drivers();

/// Such as "CL_OUT_OF_RESOURCES (-5)".
std::string describe(cl_int code);

/// Asks one of the clGet...Info functions for a list, which is empty if the driver will not say.
template <class Element, class Query, class... Subject>
std::vector<Element> query_list(Query query, Subject... subject) {
  std::size_t bytes = 0;
  if (query(subject..., 0, nullptr, &bytes) != CL_SUCCESS)
    return {};
  std::vector<Element> list(bytes / sizeof(Element));
  if (query(subject..., list.size() * sizeof(Element), list.data(), nullptr) != CL_SUCCESS)
    return {};
  return list;
}

template <class Query, class... Subject> std::string query_text(Query query, Subject... subject) {
  const std::vector<char> letters = query_list<char>(query, subject...);
  return {letters.begin(), std::ranges::find(letters, '\0')};
}

/// Zero if the driver will not say.
template <class Value, class Query, class... Subject>
Value query_value(Query query, Subject... subject) {
  Value value{};
  return query(subject..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

} // namespace heddle::opencl

// Starting the driver, and asking about devices. A CUdevice is the runtime API's number for it.
#include "api/cuda/call.h"

namespace heddle::libcuda {
namespace {

template <class Body> CUresult with_properties(CUdevice device, Body body) {
  return with_driver([&](Session&) -> Result {
    cudaDeviceProp properties;
    HEDDLE_CHECK(cudaGetDeviceProperties(&properties, device));
    return body(properties);
  });
}

} // namespace

extern "C" {

CUresult cuInit(unsigned flags) {
  if (flags != 0)
    return CUDA_ERROR_INVALID_VALUE;
  const Expected<Session*>& session = Session::get();
  return session ? CUDA_SUCCESS : Result(cudart::failure_to_start(session.error())).code();
}

CUresult cuDriverGetVersion(int* version) { return Result(deliver(version, CUDA_VERSION)).code(); }

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return with_driver([&](Session& session) -> Result {
    HEDDLE_TRY(session.device(ordinal));
    return deliver(device, ordinal);
  });
}

CUresult cuDeviceGetName(char* name, int room, CUdevice device) {
  return with_properties(device, [&](const cudaDeviceProp& properties) {
    if (!name || room <= 0)
      return CUDA_ERROR_INVALID_VALUE;
    name[std::string_view(properties.name).copy(name, room - 1)] = '\0';
    return CUDA_SUCCESS;
  });
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  return with_properties(
      device, [&](const cudaDeviceProp& properties) { return deliver(uuid, properties.uuid); });
}

CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) {
  return with_properties(device, [&](const cudaDeviceProp& properties) {
    return deliver(bytes, properties.totalGlobalMem);
  });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return with_properties(device, [&](const cudaDeviceProp& properties) -> Result {
    HEDDLE_CHECK(deliver(major, properties.major));
    return deliver(minor, properties.minor);
  });
}

CUresult cuDeviceGetProperties(CUdevprop* result, CUdevice device) {
  return with_properties(device, [&](const cudaDeviceProp& all) {
    CUdevprop some{.maxThreadsPerBlock = all.maxThreadsPerBlock,
                   .sharedMemPerBlock = static_cast<int>(all.sharedMemPerBlock),
                   .totalConstantMemory = static_cast<int>(all.totalConstMem),
                   .SIMDWidth = all.warpSize,
                   .memPitch = static_cast<int>(all.memPitch),
                   .regsPerBlock = all.regsPerBlock,
                   .clockRate = all.clockRate,
                   .textureAlign = static_cast<int>(all.textureAlignment)};
    std::ranges::copy(all.maxThreadsDim, some.maxThreadsDim);
    std::ranges::copy(all.maxGridSize, some.maxGridSize);
    return deliver(result, some);
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return with_driver([&](Session& session) -> Result {
    const bool is_host = HEDDLE_TRY(session.device(device))->properties().shares_host_memory;
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR: return deliver(value, is_host);
    case CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER:
    case CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT: return deliver(value, 1);
    case CU_DEVICE_ATTRIBUTE_NUMA_ID:
    case CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID: return deliver(value, -1);
    default:
      if (attribute >= CU_DEVICE_ATTRIBUTE_MAX)
        return CUDA_ERROR_INVALID_VALUE;
      // The newest are all of features that Heddle lacks.
      if (attribute > CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED)
        return deliver(value, 0);
      return call(cudaDeviceGetAttribute, value, attribute, device);
    }
  });
}

} // extern "C"
} // namespace heddle::libcuda

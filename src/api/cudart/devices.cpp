// Choosing, configuring and resetting devices.
#include "api/cudart/session.h"

#include <cuda_profiler_api.h>

namespace heddle::cudart {
namespace {

constexpr std::size_t max_fetch_granularity = 128;

std::optional<Limit> device_limit(cudaLimit limit) {
  switch (limit) {
  case cudaLimitStackSize: return Limit::StackBytes;
  case cudaLimitPrintfFifoSize: return Limit::PrintBufferBytes;
  case cudaLimitMallocHeapSize: return Limit::HeapBytes;
  default: return std::nullopt;
  }
}

std::atomic<std::size_t>* hinted_limit(DeviceHints& hints, cudaLimit limit) {
  switch (limit) {
  case cudaLimitDevRuntimeSyncDepth: return &hints.sync_depth;
  case cudaLimitDevRuntimePendingLaunchCount: return &hints.pending_launches;
  case cudaLimitMaxL2FetchGranularity: return &hints.fetch_granularity;
  case cudaLimitPersistingL2CacheSize: return &hints.persisting_cache_bytes;
  default: return nullptr;
  }
}

Outcome set_device_flags(Session& session, const Device& device, unsigned flags) {
  if ((flags & ~cudaDeviceMask) || std::popcount(flags & cudaDeviceScheduleMask) > 1)
    return cudaErrorInvalidValue;
  session.hints(device).flags = flags;
  return cudaSuccess;
}

/// No device is another's peer, though copies between them work.
Outcome deny_peers(const Session& session, int* answer, int first, int second) {
  HEDDLE_TRY(session.device(first));
  HEDDLE_TRY(session.device(second));
  return deliver(answer, 0);
}

} // namespace

extern "C" {

cudaError_t cudaDriverGetVersion(int* version) { return deliver(version, CUDART_VERSION).finish(); }
cudaError_t cudaRuntimeGetVersion(int* version) { return cudaDriverGetVersion(version); }

cudaError_t cudaGetDeviceCount(int* count) {
  deliver(count, 0);
  return with_devices([&](Session& session) { return deliver(count, session.device_count()); });
}

cudaError_t cudaGetDevice(int* device) {
  return with_devices([&](Session&) { return deliver(device, this_thread().device); });
}

cudaError_t cudaSetDevice(int device) {
  return with_devices([&](Session& session) -> Outcome {
    HEDDLE_TRY(session.device(device));
    this_thread().device = device;
    session.contexts.start_primary(this_thread());
    return cudaSuccess;
  });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return with_session([&](Session& session) -> Outcome {
    const Device& chosen = *HEDDLE_TRY(session.device(device));
    return flags == 1 ? set_device_flags(session, chosen, deviceFlags) : valid_if(flags == 0);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return with_devices([&](Session& session) -> Outcome {
    if (!wanted)
      return cudaErrorInvalidValue;
    for (const std::unique_ptr<Device>& candidate : session.runtime().devices()) {
      const DeviceProperties& has = candidate->properties();
      if (std::pair<int, int>(has.capability_major, has.capability_minor) >=
              std::pair(wanted->major, wanted->minor) &&
          has.memory_bytes >= wanted->totalGlobalMem)
        return deliver(device, session.ordinal_of(*candidate));
    }
    return deliver(device, 0);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return with_session([](Session& session) -> Outcome {
    if (!session.captures.is_empty())
      HEDDLE_TRY(session.captures.allow_waiting_for(session.current_device()));
    return session.current_device().synchronize();
  });
}

cudaError_t cudaDeviceReset() {
  return with_session([](Session& session) {
    session.reset_primary_context(this_thread().device);
    return this_thread().last_error = cudaSuccess;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return with_session([&](Session& session) {
    return deliver(flags, session.hints(session.current_device()).flags | cudaDeviceMapHost);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return with_session(
      [&](Session& session) { return set_device_flags(session, session.current_device(), flags); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return with_session([&](Session& session) {
    const Device& device = session.current_device();
    if (const std::optional<Limit> known = device_limit(limit))
      return deliver(value, device.limit(*known));
    if (const std::atomic<std::size_t>* hint = hinted_limit(session.hints(device), limit))
      return deliver(value, hint->load());
    return Outcome(cudaErrorInvalidValue);
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return with_session([&](Session& session) -> Outcome {
    Device& device = session.current_device();
    if (const std::optional<Limit> known = device_limit(limit))
      return device.set_limit(*known, value);
    std::atomic<std::size_t>* hint = hinted_limit(session.hints(device), limit);
    if (!hint)
      return cudaErrorInvalidValue;
    if (limit == cudaLimitMaxL2FetchGranularity && value > max_fetch_granularity)
      return cudaErrorInvalidValue;
    // As CUDA allows, the cache that is set aside is no more than the device can: none.
    *hint = limit == cudaLimitPersistingL2CacheSize ? 0 : value;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return with_session([&](Session& session) {
    return deliver(config, session.hints(session.current_device()).cache_config.load());
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return with_session([&](Session& session) {
    if (config > cudaFuncCachePreferEqual)
      return cudaErrorInvalidValue;
    session.hints(session.current_device()).cache_config = config;
    return cudaSuccess;
  });
}

// As on every GPU since Maxwell, the bank size is fixed.

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return with_session([&](Session&) { return deliver(config, cudaSharedMemBankSizeFourByte); });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return with_session([&](Session&) { return valid_if(config <= cudaSharedMemBankSizeEightByte); });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return with_session([](Session& session) { return session.current_device().health(); });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer) {
  return with_devices(
      [&](Session& session) { return deny_peers(session, canAccess, device, peer); });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr /*attribute*/, int source,
                                      int destination) {
  return with_session([&](Session& session) {
    return source == destination ? cudaErrorInvalidDevice
                                 : deny_peers(session, value, source, destination);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return with_session([&](Session& session) {
    return session.device(peer) && peer != this_thread().device ? cudaErrorPeerAccessUnsupported
                                                                : cudaErrorInvalidDevice;
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return with_session([&](Session& session) {
    return session.device(peer) ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice;
  });
}

cudaError_t cudaProfilerStart() {
  return with_session([](Session&) { return cudaSuccess; });
}
cudaError_t cudaProfilerStop() { return cudaProfilerStart(); }

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* config) {
  return cudaDeviceGetCacheConfig(config);
}
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
  return cudaDeviceSetCacheConfig(config);
}

} // extern "C"
} // namespace heddle::cudart

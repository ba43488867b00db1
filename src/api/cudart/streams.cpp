#include "api/cudart/session.h"
#include "runtime/relay.h"

#include <algorithm>

namespace heddle::cudart {
extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return with_session([&](Session& session) -> Outcome {
    if (!stream || flags > cudaStreamNonBlocking)
      return cudaErrorInvalidValue;
    Device& device = session.current_device();
    HEDDLE_TRY(device.health());
    std::unique_ptr<Stream> made = HEDDLE_TRY(
        device.create_stream({.blocking = flags == cudaStreamDefault,
                              .priority = std::clamp(priority, device.most_urgent_priority(), 0)}));
    return deliver(stream, HEDDLE_TRY(session.streams.add(std::move(made))));
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return with_session([&](Session& session) {
    return session.streams.remove(stream) ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return with_session([&](Session& session) {
    // Either may be null.
    deliver(least, 0);
    deliver(greatest, session.current_device().most_urgent_priority());
    return cudaSuccess;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return with_stream(stream, [&](Session&, Stream& target) {
    return deliver(flags, target.options().blocking ? cudaStreamDefault : cudaStreamNonBlocking);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return with_stream(stream, [&](Session&, Stream& target) {
    return deliver(priority, target.options().priority);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with_stream(stream, [](Session&, Stream& target) -> Outcome {
    if (!target.is_idle())
      return cudaErrorNotReady;
    return target.device().health();
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return with_stream(stream, [](Session&, Stream& target) { return target.synchronize(); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return with_stream(stream, [&](Session& session, Stream& target) -> Outcome {
    if (flags != cudaEventWaitDefault)
      return cudaErrorInvalidValue;
    const EventObject& object = *HEDDLE_TRY(session.event(event));
    return relay_wait(target, *object.event, *object.device);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned flags) {
  return with_stream(stream, [&](Session&, Stream& target) -> Outcome {
    if (!callback || flags != 0)
      return cudaErrorInvalidValue;
    return target.call(
        [=](const Status& health) { callback(stream, Outcome(health).code(), userData); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* userData) {
  return with_stream(stream, [&](Session&, Stream& target) -> Outcome {
    if (!function)
      return cudaErrorInvalidValue;
    return target.call([=](const Status& health) {
      if (health)
        function(userData);
    });
  });
}

} // extern "C"
} // namespace heddle::cudart

#include "api/cudart/graphs.h"
#include "runtime/relay.h"

#include <algorithm>

namespace heddle::cudart {
namespace {

/// A stream that waits for a captured event joins that capture.
Outcome wait_in_capture(Session& session, Stream& stream, const EventObject& event,
                        bool is_external) {
  CapturingStream* capturing = as_capturing(stream);
  if (is_external) {
    HEDDLE_TRY(capturing->add(work::AwaitEvent{event.event, event.device}));
    return cudaSuccess;
  }
  const std::shared_ptr<Capture> capture = event.capture.lock();
  const auto spoil = [&](cudaError_t code) {
    if (capture)
      capture->is_spoilt = true;
    if (capturing)
      capturing->capture->is_spoilt = true;
    return code;
  };
  if (!capture)
    return event.event->is_reached() ? cudaSuccess : spoil(cudaErrorStreamCaptureIsolation);
  if (&stream == &stream.device().default_stream())
    return spoil(cudaErrorStreamCaptureImplicit);
  if (!capturing)
    capturing =
        session.captures.add(stream, capture, session.runtime().allocations()).stand_in.get();
  if (capturing->capture != capture)
    return spoil(cudaErrorStreamCaptureMerge);
  capturing->join(event.captured_nodes);
  return cudaSuccess;
}

} // namespace

extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return with_session([&](Session& session) -> Outcome {
    if (!stream || flags > cudaStreamNonBlocking)
      return cudaErrorInvalidValue;
    Device& device = session.current_device();
    HEDDLE_TRY(device.health());
    std::unique_ptr<Stream> made = HEDDLE_TRY(
        device.create_stream({.blocking = flags == cudaStreamDefault,
                              .priority = std::clamp(priority, device.most_urgent_priority(), 0),
                              .owner = this_thread().owner()}));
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
    return session.destroy_stream(stream) ? cudaSuccess : cudaErrorInvalidResourceHandle;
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
  return with_session([&](Session& session) -> Outcome {
    const Stream& target = *HEDDLE_TRY(session.real_stream(stream));
    return deliver(flags, target.options().blocking ? cudaStreamDefault : cudaStreamNonBlocking);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return with_session([&](Session& session) -> Outcome {
    const Stream& target = *HEDDLE_TRY(session.real_stream(stream));
    return deliver(priority, target.options().priority);
  });
}

// This advises a cache that no device of Heddle's sets aside.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue* value) {
  return with_stream(stream, [&](Session&, Stream&) {
    return valid_if(value && attribute == cudaLaunchAttributeAccessPolicyWindow);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with_stream(stream, [](Session&, Stream& target) -> Outcome {
    if (const CapturingStream* capturing = as_capturing(target))
      return capturing->refuse("asking after a stream");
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
    const EventObject& object = *HEDDLE_TRY(session.event(event));
    if (flags > (target.is_capturing() ? cudaEventWaitExternal : cudaEventWaitDefault))
      return cudaErrorInvalidValue;
    if (object.shared)
      return object.shared->hold_up(target);
    if (target.is_capturing() || !object.capture.expired())
      return wait_in_capture(session, target, object, flags == cudaEventWaitExternal);
    return relay_wait(target, *object.event, *object.device);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned flags) {
  return with_stream(stream, [&](Session&, Stream& target) -> Outcome {
    if (!callback || flags != 0)
      return cudaErrorInvalidValue;
    if (const CapturingStream* capturing = as_capturing(target))
      return capturing->refuse("cudaStreamAddCallback");
    return target.call(
        [=](const Status& health) { callback(stream, Outcome(health).code(), userData); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* userData) {
  return with_stream(stream, [&](Session&, Stream& target) -> Outcome {
    if (!function)
      return cudaErrorInvalidValue;
    return target.call(HostFunction{{function, userData}});
  });
}

} // extern "C"
} // namespace heddle::cudart

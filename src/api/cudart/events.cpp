#include "api/cudart/session.h"

namespace heddle::cudart {
extern "C" {

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return with_session([&](Session& session) -> Outcome {
    if (!event ||
        (flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)))
      return cudaErrorInvalidValue;
    if ((flags & cudaEventInterprocess) && !(flags & cudaEventDisableTiming))
      return user_error(ErrorCode::InvalidValue, "an event that processes share cannot be timed");
    Device& device = session.current_device();
    HEDDLE_TRY(device.health());
    std::unique_ptr<Event> made = HEDDLE_TRY(device.create_event());
    auto object = std::make_unique<EventObject>(
        std::move(made), &device, !(flags & cudaEventDisableTiming), this_thread().owner());
    if (flags & cudaEventInterprocess)
      object->shared = HEDDLE_TRY(SharedEvent::create());
    return deliver(event, HEDDLE_TRY(session.events.add(std::move(object))));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return with_session([&](Session& session) {
    return session.events.remove(event) ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return with_stream(stream, [&](Session& session, Stream& target) -> Outcome {
    EventObject& object = *HEDDLE_TRY(session.event(event));
    CapturingStream* capturing = as_capturing(target);
    if (flags > (capturing ? cudaEventRecordExternal : cudaEventRecordDefault))
      return cudaErrorInvalidValue;
    if (object.device != &target.device())
      return cudaErrorInvalidResourceHandle;
    if (object.shared)
      return object.shared->record(target);
    object.capture.reset();
    if (!capturing)
      return target.record(*object.event);
    if (flags == cudaEventRecordExternal) {
      HEDDLE_TRY(capturing->add(work::RecordEvent{object.event, object.device}));
    } else {
      object.capture = capturing->capture;
      object.captured_nodes = capturing->frontier;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return with_session([&](Session& session) -> Outcome {
    const EventObject& object = *HEDDLE_TRY(session.event(event));
    if (object.spoil_capture())
      return cudaErrorCapturedEvent;
    if (!(object.shared ? object.shared->is_reached() : object.event->is_reached()))
      return cudaErrorNotReady;
    return object.device->health();
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return with_session([&](Session& session) -> Outcome {
    const EventObject& object = *HEDDLE_TRY(session.event(event));
    if (object.shared)
      object.shared->synchronize();
    return object.spoil_capture() ? cudaErrorCapturedEvent : Outcome(object.event->synchronize());
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return with_session([&](Session& session) -> Outcome {
    const EventObject& first = *HEDDLE_TRY(session.event(start));
    const EventObject& last = *HEDDLE_TRY(session.event(end));
    for (const EventObject* object : {&first, &last})
      if (!object->timed || !object->event->is_recorded() || object->device != first.device)
        return cudaErrorInvalidResourceHandle;
    if (!first.event->is_reached() || !last.event->is_reached())
      return cudaErrorNotReady;
    HEDDLE_TRY(first.device->health());
    const std::chrono::duration<double, std::milli> elapsed =
        HEDDLE_TRY(last.event->time_since(*first.event));
    return deliver(milliseconds, elapsed.count());
  });
}

} // extern "C"
} // namespace heddle::cudart

#include "fake.h"

#include <optional>

namespace fake {
namespace {

constexpr float milliseconds_between_events = 1.5F;

struct Event : Object {
  std::optional<float> time;
  bool pending = false;
};

/// Says "not yet" once, so that a program that polls goes on.
int poll(const Call& call, bool pending) {
  const int fault = call.wait();
  return pending && !fault ? not_ready : fault;
}

} // namespace

FAKE_ENTRY cuStreamCreateWithPriority(Stream** stream, unsigned flags, int /*priority*/) {
  const Call call;
  require(flags <= 1, "the flags are known");
  *stream = call.make<Stream>();
  return call.gpu().fault;
}

FAKE_ENTRY cuStreamDestroy_v2(Stream* stream) { return Call().destroy(stream); }

FAKE_ENTRY cuStreamQuery(Stream* stream) {
  const Call call;
  call.check(stream);
  return poll(call, !driver().work.empty());
}

FAKE_ENTRY cuStreamSynchronize(Stream* stream) {
  const Call call;
  call.check(stream);
  return call.wait();
}

FAKE_ENTRY cuStreamWaitEvent(Stream* stream, Event* event, unsigned flags) {
  const Call call;
  require(flags == 0, "the flags are 0");
  call.find(event);
  return call.submit(stream, [] {});
}

FAKE_ENTRY cuStreamAddCallback(Stream* stream, void (*callback)(Stream*, int, void*), void* data,
                               unsigned flags) {
  const Call call;
  require(flags == 0, "the flags are 0");
  return call.submit(stream, [=, &gpu = call.gpu()] { callback(stream, gpu.fault, data); });
}

FAKE_ENTRY cuEventCreate(Event** event, unsigned flags) {
  const Call call;
  require(flags == 0, "the fake has only default events");
  *event = call.make<Event>();
  return call.gpu().fault;
}

FAKE_ENTRY cuEventDestroy_v2(Event* event) { return Call().destroy(event); }

FAKE_ENTRY cuEventRecord(Event* handle, Stream* stream) {
  const Call call;
  const std::shared_ptr<Event> event = call.own(handle);
  event->pending = true;
  return call.submit(stream, [event] {
    static float clock = 0;
    event->time = clock += milliseconds_between_events;
    event->pending = false;
  });
}

FAKE_ENTRY cuEventQuery(Event* event) {
  const Call call;
  return poll(call, call.own(event)->pending);
}

FAKE_ENTRY cuEventSynchronize(Event* event) {
  const Call call;
  call.own(event);
  return call.wait();
}

FAKE_ENTRY cuEventElapsedTime(float* milliseconds, Event* start, Event* end) {
  const Call call;
  require(call.own(start)->time && call.own(end)->time, "both events have been reached");
  *milliseconds = *end->time - *start->time;
  return call.gpu().fault;
}

} // namespace fake

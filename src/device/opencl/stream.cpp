#include "device/opencl/stream.h"

#include "device/opencl/kernel.h"

namespace heddle::opencl {

Worker::Ticket OpenClEvent::record() {
  auto time = std::make_shared<std::atomic<Clock::time_point>>();
  const std::scoped_lock lock(mutex_);
  record_ = {worker_.submit([time] { *time = Clock::now(); }), time};
  return record_.ticket;
}

OpenClEvent::Record OpenClEvent::latest() const {
  const std::scoped_lock lock(mutex_);
  return record_;
}

Expected<std::chrono::nanoseconds> OpenClEvent::time_since(const Event& start) const {
  return latest().time->load() - static_cast<const OpenClEvent&>(start).latest().time->load();
}

Status OpenClStream::note(Worker::Ticket ticket) {
  // Another thread may have got a later ticket, and noted it first.
  for (Worker::Ticket seen = 0; seen < ticket && !last_.compare_exchange_weak(seen, ticket);) {
  }
  return {};
}

Worker::Ticket OpenClStream::last() const {
  return this == &device().default_stream() ? worker_.latest() : last_.load();
}

Status OpenClStream::submit(std::function<Status()> work) {
  return note(
      worker_.submit([&worker = worker_, work = std::move(work)] { worker.attempt(work); }));
}

Status OpenClStream::submit(Kernel& kernel, const Launch& launch) {
  return submit(HEDDLE_TRY(static_cast<OpenClKernel&>(kernel).prepare(launch, worker_)));
}

Status OpenClStream::submit(const Copy& copy) {
  if (!copy.source_is_transient)
    return submit([&context = context_, copy] { return context.copy(copy); });
  const Extent extent = copy.extent;
  Bytes packed;
  for (std::size_t slice = 0; slice < extent.slices; ++slice)
    for (std::size_t row = 0; row < extent.rows; ++row)
      packed.insert(packed.end(), copy.from.row(row, slice),
                    copy.from.row(row, slice) + extent.row_bytes);
  return submit([&context = context_, to = copy.to, extent, packed = std::move(packed)] {
    return context.copy(
        {to, {packed.data(), extent.row_bytes, extent.row_bytes * extent.rows}, extent});
  });
}

Status OpenClStream::submit(const Fill& fill) {
  return submit([&context = context_, fill] { return context.fill(fill); });
}

Status OpenClStream::call(Callback callback) {
  return note(worker_.submit(
      [&worker = worker_, callback = std::move(callback)] { callback(worker.report()); }));
}

Status OpenClStream::record(Event& event) {
  return note(static_cast<OpenClEvent&>(event).record());
}

} // namespace heddle::opencl

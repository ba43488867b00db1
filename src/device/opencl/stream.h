// Streams and events are only places in the worker's order.
#pragma once

#include "device/opencl/worker.h"

namespace heddle::opencl {

class OpenClEvent final : public Event {
public:
  explicit OpenClEvent(Worker& worker) : worker_(worker) {}

  Worker::Ticket record();

  bool is_recorded() const override { return latest().ticket != 0; }
  bool is_reached() const override { return worker_.has_done(latest().ticket); }
  Status synchronize() override { return worker_.wait_for(latest().ticket); }
  Expected<std::chrono::nanoseconds> time_since(const Event& start) const override;

private:
  using Clock = std::chrono::steady_clock;
  struct Record {
    Worker::Ticket ticket = 0;
    std::shared_ptr<std::atomic<Clock::time_point>> time; ///< The worker may outlive the event.
  };

  Record latest() const;

  Worker& worker_;
  mutable std::mutex mutex_;
  Record record_;
};

class OpenClStream final : public Stream {
public:
  OpenClStream(Device& device, StreamOptions options, Context& context, Worker& worker)
      : Stream(device, options), context_(context), worker_(worker) {}

  Status submit(Kernel& kernel, const Launch& launch) override;
  Status submit(const Copy& copy) override;
  Status submit(const Fill& fill) override;
  Status call(Callback callback) override;
  Status record(Event& event) override;
  /// The event's record is already ahead of whatever comes next.
  Status wait_for(const Event& /*event*/) override { return {}; }
  bool is_idle() const override { return worker_.has_done(last()); }
  Status synchronize() override { return worker_.wait_for(last()); }

private:
  Status submit(std::function<Status()> work);
  Status note(Worker::Ticket ticket);
  Worker::Ticket last() const;

  Context& context_;
  Worker& worker_;
  std::atomic<Worker::Ticket> last_ = 0;
};

} // namespace heddle::opencl

#pragma once

#include "device/opencl/context.h"
#include "protocol/report_buffer.h"
#include "runtime/health.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace heddle::opencl {

/// A thread that does the work of all a device's streams, one piece at a time, in the order in
/// which it was submitted. That order obeys every rule of streams and events, and leaves no doubt
/// about which kernel failed.
class Worker {
public:
  /// A piece of work's place in the order, from 1.
  using Ticket = std::uint64_t;

  static constexpr std::size_t default_print_limit = 1 << 20;

  explicit Worker(Context& context) : context_(context) {}
  ~Worker();

  /// The work is done even after a fault.
  Ticket submit(std::function<void()> work);
  /// Unless the device has stopped, does `work`, whose failure stops it. Only for submitted work.
  void attempt(const std::function<Status()>& work);

  Ticket latest() const { return submitted_; }
  bool has_done(Ticket ticket) const { return done_ >= ticket; }
  /// Then shows what kernels have printed, and says whether the device has failed.
  Status wait_for(Ticket ticket);
  Status report();

  // Only submitted work calls these two, before and after a kernel that may print or fault.
  Expected<std::byte*> report_buffer();
  Status collect_reports();

  Health health;
  std::atomic<std::size_t> print_limit = default_print_limit;

private:
  struct Reports {
    ReportBuffer header;
    Bytes records;
  };

  void work_until_stopped();
  Status empty_report_buffer();
  Status deliver_collected();

  Context& context_;
  OwnedMemory report_buffer_;
  std::size_t report_capacity_ = 0;

  std::mutex output_mutex_;
  std::vector<Reports> collected_; ///< Held until the host waits, as on a GPU.
  std::size_t collected_bytes_ = 0;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_progressed_;
  std::deque<std::function<void()>> waiting_;
  std::atomic<Ticket> submitted_ = 0;
  std::atomic<Ticket> done_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

} // namespace heddle::opencl

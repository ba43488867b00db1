#include "device/opencl/worker.h"

#include "runtime/reports.h"

namespace heddle::opencl {

Worker::~Worker() {
  if (!thread_.joinable())
    return;
  submit([this] { stopping_ = true; });
  thread_.join();
  std::ignore = deliver_collected();
}

Worker::Ticket Worker::submit(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  if (!thread_.joinable())
    thread_ = std::thread(&Worker::work_until_stopped, this);
  waiting_.push_back(std::move(work));
  has_work_.notify_one();
  return ++submitted_;
}

void Worker::work_until_stopped() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    has_work_.wait(lock, [this] { return !waiting_.empty(); });
    const std::function<void()> work = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    work();
    lock.lock();
    ++done_;
    has_progressed_.notify_all();
  }
}

void Worker::attempt(const std::function<Status()>& work) {
  if (health.has_failed())
    return;
  if (const Status status = work(); !status && status.error().code != ErrorCode::ShuttingDown)
    health.fail([&] { return status.error(); });
}

Status Worker::wait_for(Ticket ticket) {
  {
    std::unique_lock lock(mutex_);
    has_progressed_.wait(lock, [&] { return has_done(ticket); });
  }
  return report();
}

Status Worker::report() {
  HEDDLE_TRY(deliver_collected());
  return health.status();
}

Status Worker::empty_report_buffer() {
  const ReportBuffer empty{.capacity = static_cast<unsigned>(report_capacity_)};
  return context_.copy(report_buffer_.get(), std::as_bytes(std::span(&empty, 1)));
}

Expected<std::byte*> Worker::report_buffer() {
  if (!report_buffer_ || report_capacity_ != print_limit) {
    report_capacity_ = print_limit;
    report_buffer_ = HEDDLE_TRY(context_.allocate_own(sizeof(ReportBuffer) + report_capacity_));
    HEDDLE_TRY(empty_report_buffer());
  }
  return report_buffer_.get();
}

Status Worker::collect_reports() {
  Reports reports{};
  const ReportBuffer& header = reports.header;
  HEDDLE_TRY(context_.copy(reinterpret_cast<std::byte*>(&reports.header),
                           {report_buffer_.get(), sizeof header}));
  if (header.used == 0 && header.lost == 0 && !header.faulted)
    return {};
  reports.records.resize(std::min<std::size_t>(header.used, report_capacity_));
  HEDDLE_TRY(context_.copy(reports.records.data(),
                           {report_buffer_.get() + sizeof header, reports.records.size()}));
  HEDDLE_TRY(empty_report_buffer());
  if (header.faulted) {
    HEDDLE_TRY(deliver_collected());
    return deliver_reports(header, reports.records);
  }
  std::unique_lock lock(output_mutex_);
  collected_bytes_ += sizeof header + reports.records.size();
  collected_.push_back(std::move(reports));
  const bool is_full = collected_bytes_ > report_capacity_;
  lock.unlock();
  return is_full ? deliver_collected() : Status();
}

Status Worker::deliver_collected() {
  const std::scoped_lock lock(output_mutex_);
  collected_bytes_ = 0;
  for (const Reports& reports : std::exchange(collected_, {}))
    HEDDLE_TRY(deliver_reports(reports.header, reports.records));
  return {};
}

} // namespace heddle::opencl

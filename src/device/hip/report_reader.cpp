#include "device/hip/report_reader.h"

#include "runtime/reports.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

namespace heddle::hip {
namespace {

/// The thread that claimed the report is running, so it will finish unless the GPU is lost.
bool wait_until_written(FaultReport& fault) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (std::atomic_ref(fault.kind).load() == FaultKind::None) {
    if (std::chrono::steady_clock::now() > deadline)
      return false;
    std::this_thread::sleep_for(100us);
  }
  return true;
}

} // namespace

ReportReader::ReportReader(std::span<std::byte> memory)
    : buffer_(*new (memory.data()) ReportBuffer{}), records_(memory.subspan(sizeof(ReportBuffer))) {
  buffer_.capacity = records_.size();
  std::ranges::fill(records_, std::byte{});
}

std::span<std::byte> ReportReader::take_finished_records() {
  const unsigned start = delivered_;
  const std::size_t used = std::min<std::size_t>(std::atomic_ref(buffer_.used), records_.size());
  while (delivered_ + sizeof(PrintRecord) <= used) {
    const unsigned bytes =
        std::atomic_ref(reinterpret_cast<PrintRecord&>(records_[delivered_]).bytes);
    if (bytes == 0 || bytes > used - delivered_)
      break;
    delivered_ += bytes;
  }
  return records_.subspan(start, delivered_ - start);
}

Status ReportReader::deliver() {
  const bool has_faulted = !fault_delivered_ && std::atomic_ref(buffer_.faulted) != 0;
  if (!has_faulted && std::atomic_ref(buffer_.used) == 0 && std::atomic_ref(buffer_.lost) == 0)
    return {};
  ReportBuffer header{.capacity = buffer_.capacity,
                      .lost = std::atomic_ref(buffer_.lost).exchange(0),
                      .faulted = has_faulted};
  if (has_faulted) {
    fault_delivered_ = true;
    if (!wait_until_written(buffer_.fault))
      return user_error(ErrorCode::KernelTrapped, "a kernel failed, and did not finish saying why");
    header.fault = buffer_.fault;
  }

  const std::span<std::byte> finished = take_finished_records();
  const Status outcome = deliver_reports(header, finished);
  std::ranges::fill(finished, std::byte{});
  // The room can be used again only if no kernel has reserved more meanwhile.
  if (unsigned all = delivered_; std::atomic_ref(buffer_.used).compare_exchange_strong(all, 0))
    delivered_ = 0;
  return outcome;
}

} // namespace heddle::hip

#include "support/progress.h"

#include "support/log.h"
#include "support/signals.h"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <unistd.h>

namespace heddle {
namespace {

constexpr std::chrono::seconds first_report{3};
constexpr std::chrono::seconds between_reports{10};

void report_progress(const std::stop_token& stop, const std::string& task) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  const auto start = std::chrono::steady_clock::now();
  for (auto spent = first_report;
       !stopped.wait_until(lock, stop, start + spent, [&] { return stop.stop_requested(); });
       spent += between_reports)
    log_message(fmt::format("{} ({} s so far)", task, spent.count()));
}

} // namespace

Progress::Progress(std::string task) {
  if (!::isatty(STDERR_FILENO))
    return;
  const BlockedSignals inherited_by_the_thread;
  try {
    reporter_ = std::jthread(report_progress, std::move(task));
  } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the task does without.
  }
}

} // namespace heddle

#pragma once

#include "protocol/timeline.h"
#include "runtime/device.h"

#include <filesystem>
#include <map>
#include <mutex>

namespace heddle {

/// What `heddle profile` keeps in a program. Work is timed by callbacks on either side of it, which
/// every device has. Any thread may call.
class Profiler {
public:
  /// Null unless the process is being profiled. It is saved when the process ends.
  static Profiler* get() {
    static Profiler* const instance = start();
    return instance;
  }

  /// The start of a span on the calling thread.
  static Span open(Span::Kind kind, std::string name);
  void close(Span span);

  /// Times what `submit` adds to the stream.
  Status time(Stream& stream, Span span, const std::function<Status()>& submit);

private:
  explicit Profiler(std::filesystem::path folder) : folder_(std::move(folder)) {}
  static Profiler* start();
  [[gnu::destructor]] static void finish();

  const std::filesystem::path folder_;
  std::mutex mutex_;
  std::vector<Span> spans_;
  std::map<const Stream*, std::uint64_t> streams_;
};

} // namespace heddle

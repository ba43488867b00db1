#pragma once

#include "checker/host_stack.h"
#include "protocol/dim3.h"

#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace heddle::checker {

/// How many operations of each stream are known to have ended.
class Clock {
public:
  std::uint64_t operator[](std::size_t stream) const {
    return stream < counts_.size() ? counts_[stream] : 0;
  }
  void tick(std::size_t stream);
  void join(const Clock& other);

private:
  std::vector<std::uint64_t> counts_;
};

struct CheckedKernel {
  std::string name;
  SiteTable table;
};

/// A launch, a copy or a fill.
struct Operation {
  std::size_t stream = 0;
  Clock clock; ///< What comes before it, and itself.
  HostStack submitted_at;

  const CheckedKernel* kernel = nullptr;
  Dim3 block_size = {};
  const char* verb = "";   ///< Unless it is a launch: "copy" or "memset".
  bool runs_alone = false; ///< Every other operation, of any stream so far, is before or after it.

  bool is_within(const Clock& known) const { return clock[stream] <= known[stream]; }
};

/// The order that a program has asked for among its operations, whatever order they ran in. All
/// host threads count as one. Any thread may call.
class StreamOrder {
public:
  /// Names a stream.
  using Key = const void*;

  /// For a default stream, and for one that does not wait for its device's.
  void add_independent(Key stream);
  /// Adds an operation to the end of a stream.
  std::shared_ptr<const Operation> submit(Key stream, Operation operation);

  /// All that has been submitted to a stream, or that it waits for.
  Clock end_of(Key stream);
  void make_wait(Key stream, const Clock& clock);
  /// The host has seen that this much is done.
  void learn(const Clock& clock);

private:
  struct Line {
    std::size_t number;
    Clock clock;
  };

  Line& line(Key stream) { return lines_.try_emplace(stream, lines_.size()).first->second; }

  std::mutex mutex_;
  std::unordered_map<Key, Line> lines_;
  Clock host_;
  std::optional<Key> only_independent_; ///< Null once there are two.
};

} // namespace heddle::checker

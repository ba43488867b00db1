#pragma once

#include "device/cpu/code.h"

#include <chrono>
#include <deque>
#include <random>

namespace heddle::cpu {

/// Finds faster code for a kernel that has run for about as long as compiling it takes.
///
/// Rivals to the first code are compiled in the background: with the arguments that have not
/// changed as constants, and with the compiler's close decisions reversed. They then take turns
/// with it on real blocks, and the fastest serves all launches with those arguments. Blocks are
/// independent, so all this may happen within one launch. Any thread may call, and none waits for
/// another.
class Tuner {
  struct Contest;

public:
  using Duration = std::chrono::nanoseconds;

  struct Choice {
    const Code* code = nullptr;
    bool is_timed = false; ///< Whether to call `record` afterwards.
    Contest* contest = nullptr;
  };

  Tuner(const Code& first, const LinkedImage& image, Variant variant);

  /// The code for the next few blocks of a launch.
  Choice choose(const std::byte* arguments);
  void record(const Choice& choice, std::uint64_t blocks, Duration time);

private:
  struct Order;

  struct Rival {
    const Code* code;
    std::vector<double> block_times = {}; ///< Sorted.
  };

  /// A contest for the launches that have certain arguments.
  struct Contest {
    std::vector<ArgumentWord> arguments;
    std::vector<Rival> rivals;
    std::atomic<const Code*> winner = nullptr;
  };

  static constexpr std::size_t most_contests = 3;

  Contest* find_contest(const std::byte* arguments);
  void observe(const std::byte* arguments);
  void place_order();
  void collect_order();
  static void judge(Contest& contest);

  const Code& first_;
  const LinkedImage& image_;
  const Variant variant_;

  // These are read without the mutex, the contests up to their count.
  std::array<Contest, most_contests> contests_;
  std::atomic<std::size_t> contest_count_ = 0;
  std::atomic<bool> is_finished_ = false; ///< No more contests will start.

  std::mutex mutex_;
  std::optional<std::vector<ArgumentWord>> steady_arguments_;
  Duration heat_{}; ///< In the first code, since the last contest began.
  bool has_looked_in_cache_ = false;
  std::shared_ptr<Order> order_;
  std::deque<Code> codes_;
  std::minstd_rand random_;
};

} // namespace heddle::cpu

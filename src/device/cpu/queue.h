#pragma once

#include "device/cpu/command.h"
#include "device/cpu/machine.h"
#include "device/cpu/mapping.h"

#include <limits>
#include <mutex>

namespace heddle::cpu {

/// The commands of one stream, built in place in a ring of bytes. A position counts the bytes ever
/// submitted.
///
/// No thread belongs to a queue. Whichever claims it is its driver, and runs its commands in order.
/// The driver opens a command of several pieces for others to join, and the last thread to leave
/// that command is the driver from then on, so nobody waits at its end.
class Queue {
public:
  static constexpr std::size_t ring_bytes = 256 << 10;
  static constexpr std::size_t max_command_bytes = ring_bytes / 2;
  static constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

  Queue(Mapping ring, Queue* older, unsigned threads)
      : ring_(std::move(ring)), older_(older), pieces_(threads) {}

  /// The next in the list of the scheduler's queues.
  Queue* older() const { return older_; }

  std::uint64_t completed() const { return completed_; }
  Marker end() { return {this, submitted_}; }
  bool is_idle() const { return completed_ >= submitted_; }
  /// It has no driver, and a command that could start.
  bool is_ready() const { return crew_ == 0 && !is_idle() && obstacle().is_reached(); }
  bool is_open() const { return crew_ & open_flag; }
  /// What the last driver stopped for. It is only a hint, since it may change while being read.
  Marker obstacle() const { return {obstacle_queue_, obstacle_position_}; }

  // For the holder of `submission`.

  /// What must be reached before there is room for a command of this footprint.
  Marker room_for(std::size_t footprint);
  /// The memory in which to build the next command.
  std::byte* reserve(std::size_t footprint);
  void publish(Command& command, std::size_t footprint);

  // For threads that run commands.

  /// Becomes the driver, if there is none.
  bool claim();
  void release() { crew_ = 0; }
  /// The driver's next command, if it can start and lies before `limit`.
  Command* next_command(std::uint64_t limit);
  /// Begins that command, and opens it if it is to be `shared`.
  void start(bool shared);
  /// Joins the open command, if there is one.
  bool join();
  std::uint64_t unclaimed_pieces() const;
  /// Runs pieces of the current command.
  void run_share();
  /// Leaves the open command, closing it if it has no pieces left. The last to leave gets true.
  bool leave(bool exhausted);
  /// Ends the driver's command.
  void retire();

  // These change rarely.
  std::atomic<bool> blocking = false;
  std::atomic<int> priority = 0;
  std::atomic<std::uint64_t> wake_position = no_limit; ///< The first at which a sleeper waits.

  alignas(cache_line) std::mutex submission;

private:
  static constexpr std::uint32_t open_flag = 1;
  static constexpr std::uint32_t one_thread = 2;

  std::byte* at(std::uint64_t position) const { return ring_.begin() + position % ring_bytes; }
  Command& current() const;

  // Submitters and the driver each keep to their own cache lines, with a copy of the other's count.
  std::uint64_t known_completed_ = 0;
  alignas(cache_line) const Mapping ring_;
  Queue* const older_;
  std::atomic<Queue*> obstacle_queue_ = nullptr;
  std::atomic<std::uint64_t> obstacle_position_ = 0;
  alignas(cache_line) std::atomic<std::uint64_t> submitted_ = 0;
  alignas(cache_line) std::atomic<std::uint64_t> completed_ = 0;
  std::atomic<std::uint32_t> crew_ = 0; ///< The threads at work, and open_flag.
  std::uint64_t known_submitted_ = 0;
  alignas(cache_line) Pieces pieces_;
};

} // namespace heddle::cpu

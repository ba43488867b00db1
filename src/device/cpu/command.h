#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace heddle::cpu {

class Queue;

/// A point in a queue. Queues live as long as their scheduler, so a marker never dangles.
struct Marker {
  Queue* queue = nullptr; ///< Null for a point that needs no waiting for.
  std::uint64_t position = 0;

  bool is_reached() const;
};

/// One thread's way of claiming pieces of a command that several threads may be running. Pieces go
/// out in order, so one may wait for an earlier one. They go out in runs, which grow from a single
/// piece until claiming costs little, and shrink towards the end so that all threads finish
/// together.
class Share {
public:
  struct Run {
    std::uint64_t first = 0;
    std::uint64_t count = 0; ///< 0 when no pieces are left.
  };

  Share(std::atomic<std::uint64_t>& next, std::uint64_t pieces, unsigned threads)
      : next_(next), pieces_(pieces), threads_(threads) {}

  Run claim();

private:
  std::uint64_t next_length();

  std::atomic<std::uint64_t>& next_;
  const std::uint64_t pieces_;
  const unsigned threads_;
  std::uint64_t claimed_ = 0; ///< As far as this thread knows.
  std::uint64_t length_ = 0;
  std::chrono::steady_clock::time_point claimed_at_;
};

/// One step of a queue's work.
class Command {
public:
  explicit Command(std::uint64_t pieces = 1) : pieces_(pieces) {}
  virtual ~Command() = default;

  /// Claims and runs pieces until none is left. With only one piece it is called once, and need not
  /// claim it.
  virtual void run(Share& /*share*/) {}
  /// What must be reached before it starts.
  virtual Marker prerequisite() const { return {}; }

  std::uint64_t pieces() const { return pieces_; }

private:
  friend class Queue;

  std::uint64_t pieces_;
  std::uint32_t footprint_ = 0; ///< In its queue.
};

} // namespace heddle::cpu

#pragma once

#include "device/cpu/machine.h"
#include <atomic>
#include <chrono>
#include <cstdint>
#include <vector>

namespace heddle::cpu {

class Queue;

/// A point in a queue. Queues live as long as their scheduler, so a marker never dangles.
struct Marker {
  Queue* queue = nullptr; ///< Null for a point that needs no waiting for.
  std::uint64_t position = 0;

  bool is_reached() const;
};

/// The pieces of a command that several threads may be running.
class Pieces {
public:
  explicit Pieces(unsigned threads) : sections_(threads), hands_(threads) {}

  /// No thread has a Share of the last command.
  void reset();

  /// At least so many have been claimed.
  std::uint64_t claimed() const { return sections_[0].claimed; }

private:
  friend class Share;

  /// What one thread has claimed and not begun: the first piece, then a count in the low bits.
  struct alignas(cache_line) Hand {
    std::atomic<std::uint64_t> run = 0;
  };

  /// Consecutive pieces, which go out in order. Most commands have only one such section.
  struct alignas(cache_line) Section {
    std::atomic<std::uint64_t> claimed = 0;
    std::atomic<bool> has_owner = false;
  };

  std::vector<Section> sections_;
  std::atomic<bool> is_divided_ = false;
  std::atomic<unsigned> hands_taken_ = 0;
  std::vector<Hand> hands_;
};

/// One thread's way of claiming pieces. They go out in order, so one may wait for an earlier one.
/// They go out in runs, which grow from a single piece until claiming costs little, and shrink
/// towards the end so that all threads finish together. A run may prove far slower than the one
/// before, so most of it stays where threads that have run out can steal from it.
class Share {
public:
  struct Run {
    std::uint64_t first = 0;
    std::uint64_t count = 0; ///< 0 when no pieces are left.
  };

  Share(Pieces& all, std::uint64_t pieces) : all_(all), pieces_(pieces) {}
  Share(const Share&) = delete;
  ~Share();

  Run claim();
  /// For pieces that wait for their neighbours, which must therefore run side by side.
  void claim_singly() { longest_ = 1; }

  /// For pieces that wait for no others; all threads say so, before they claim any. Each thread
  /// then starts in a section of its own, if it can the same as last time, whose data its caches
  /// may still hold.
  void claim_in_any_order();

private:
  static constexpr unsigned count_bits = 20;
  static constexpr std::uint64_t longest_run = (1 << count_bits) - 1;

  static Run unpack(std::uint64_t run) { return {run >> count_bits, run & longest_run}; }
  static std::uint64_t pack(Run run) { return run.first << count_bits | run.count; }

  std::uint64_t start_of(std::size_t section) const {
    return pieces_ / sections_ * section + std::min<std::uint64_t>(section, pieces_ % sections_);
  }
  std::uint64_t next_length(std::uint64_t unclaimed);
  Run claim_fresh();
  Run steal();
  Run take_from_hand();
  Run hold(Run run);

  Pieces& all_;
  const std::uint64_t pieces_;
  Pieces::Hand* hand_ = nullptr;
  std::size_t sections_ = 1;
  std::size_t section_ = 0; ///< The one that this thread is in.
  std::size_t sections_done_ = 0;
  std::uint64_t claimed_ = 0; ///< Of that section, as far as this thread knows.
  std::uint64_t length_ = 0;
  std::uint64_t longest_ = longest_run;
  std::uint64_t bite_ = 0; ///< How much to take from the hand at a time.
  std::chrono::steady_clock::time_point claimed_at_;
};

/// One step of a queue's work.
class Command {
public:
  explicit Command(std::uint64_t pieces = 1) : pieces_(pieces) {}
  virtual ~Command() = default;

  /// Claims and runs pieces until none is left, or leaves them to threads that will. With only one
  /// piece it is called once, and need not claim it.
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

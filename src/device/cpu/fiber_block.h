#pragma once

#include "device/cpu/context.h"
#include "device/cpu/device_state.h"
#include "protocol/host_abi.h"

namespace heddle::cpu {

/// The reference executor: it runs a block with one fiber for each thread, in rounds. In a round
/// each thread that can run does so, in order, until it exits or waits. After the round, the waits
/// that are complete end. Nothing else decides the order, so every run is the same.
class FiberBlock {
public:
  enum class Outcome : std::uint8_t { Finished, Deadlocked, OutOfStacks };
  enum class Wait : std::uint8_t { Barrier, Shuffle, Ballot, SyncWarp, ActiveMask };

  /// A call that waits for other threads.
  struct Call {
    Wait wait = Wait::Barrier;
    /// The BarrierKind, the mask of lanes or the number of the site. Calls meet only if they agree
    /// on it.
    std::uint32_t key = 0;
    std::uint32_t value = 0;
    std::uint32_t source_lane = 0;
    std::uintptr_t site = 0; ///< The calling instruction, for the report of a deadlock.
  };

  struct Fiber : host::Thread {
    Context context;
    const Mapping* stack = nullptr; ///< Null until it starts.
    Call call;
    std::uint32_t result = 0;
  };

  ~FiberBlock() { drop_stacks(); }

  /// Calls `note_poll` after each round in which a thread used a volatile or atomic access.
  Outcome run(const host::Block& block, host::ThreadEntry* entry, std::size_t stack_bytes,
              void (*note_poll)());

  /// The thread that is running, or that the last block stopped at; null if there is none.
  const Fiber* current() const { return current_; }

  // For the running thread.
  std::uint32_t wait(const Call& call);
  void poll() {
    has_polled_ = true;
    yield();
  }

private:
  /// Each mask has a bit for each lane.
  struct Warp {
    std::uint32_t live = 0;
    std::uint32_t ready = 0;
    std::uint32_t gathering = 0; ///< Waiting for others of this warp.
  };

  void yield() { scheduler_ = switch_to(scheduler_); }
  void begin(const host::Block& block);
  bool resume(Fiber& fiber);
  [[noreturn]] HEDDLE_UNWATCHED static void start_fiber(Handover handover);
  std::pair<Warp&, std::uint32_t> place_of(const Fiber& fiber);

  void end_warp_waits(Warp& warp, std::span<Fiber> lanes);
  void end_barrier();
  const Fiber& first_waiter() const;

  const Mapping* take_stack();
  void drop_stacks();

  host::ThreadEntry* entry_ = nullptr;
  std::vector<Fiber> fibers_;
  std::vector<Warp> warps_;
  unsigned live_ = 0;
  unsigned at_barrier_ = 0;
  bool has_polled_ = false;
  const Fiber* current_ = nullptr;
  Context scheduler_;

  std::size_t stack_bytes_ = 0;
  std::deque<Mapping> stacks_;
  std::vector<const Mapping*> idle_stacks_;
};

} // namespace heddle::cpu

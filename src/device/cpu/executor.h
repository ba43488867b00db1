#pragma once

#include "checker/watch.h"
#include "device/cpu/command.h"
#include "device/cpu/fault.h"
#include "device/cpu/fiber_block.h"
#include "device/cpu/signals.h"
#include "runtime/per_thread.h"

#include <deque>

namespace heddle::cpu {

/// A launch, ready to run.
struct Grid {
  const Code* code = nullptr;
  Dim3 size;
  Dim3 block_size;
  std::uint32_t dynamic_shared_bytes = 0;
  bool cooperative = false;
  std::shared_ptr<const checker::Operation> operation = {}; ///< Null unless it is checked.
};

/// Runs blocks on one thread, be it a worker or the program's own. A kernel gets a stack and
/// floating-point modes of its own, so that it behaves the same on any thread, and so that after a
/// fault the thread can simply switch back.
///
/// Blocks usually run one after another. One that polls for long may be waiting for a block that
/// has not started, so the executor then starts another beside it, as a GPU would have, and they
/// take turns.
class Executor {
public:
  Executor();
  ~Executor();

  /// Runs this thread's share of the blocks. A fault stops the device.
  static void run(const Grid& grid, const std::byte* arguments, Share& share);

  /// This thread's executor if it is in a kernel, else null. A signal handler may ask.
  static Executor* running() {
    Executor* executor = PerThread<Executor>::find();
    return executor && executor->device_.load(std::memory_order_relaxed) ? executor : nullptr;
  }

  // For services and the signal handler, while it is running.
  const Code& code() const { return *seat_->code; }
  FiberBlock& fibers() { return seat_->fibers; }
  checker::Watch& watch() { return *seat_->watch; }
  const Mapping& running_stack() const;
  /// The running block has gone once more round a loop that may be waiting for another.
  void note_poll();
  [[noreturn]] void abandon(const Fault& fault);
  /// The kernel's instruction that called the service now running, if that may fault; else 0.
  std::uintptr_t service_call = 0;

private:
  /// Where a block runs. The blocks that use one seat do so one after another.
  struct Seat {
    const Code* code = nullptr;
    Mapping stack;
    Mapping shared;
    Mapping scratch;
    FiberBlock fibers;
    host::Block block{};
    std::unique_ptr<checker::Watch> watch;
    Context context;
    WatchedCalls calls;
    bool is_waiting = false;
  };

  void take_turns();
  bool wants_another_seat() const;
  Status open_seat();
  [[noreturn]] HEDDLE_UNWATCHED static void start(Handover handover);
  void run_blocks();
  bool take_block(host::Block& block);
  void tune();
  void run_fibers();
  static host::Bounds own_memory_at(std::uint64_t address);
  const FiberBlock::Fiber* current_fiber() const;
  void report(const Fault& fault) const;
  static void interrupt_all(const DeviceState& device);

  SignalCatcher signals_;
  std::deque<Seat> seats_;
  std::deque<Seat*> waiting_;

  std::atomic<const DeviceState*> device_ = nullptr; ///< Null outside a kernel.
  const Grid* grid_ = nullptr;
  const std::byte* arguments_ = nullptr;
  Share* share_ = nullptr;
  std::uint64_t blocks_in_hand_ = 0;
  Dim3 next_block_;
  bool has_run_out_ = false;

  Tuner::Choice choice_;
  std::uint64_t chosen_for_ = 0; ///< How many blocks.
  std::chrono::steady_clock::time_point chosen_at_;

  Seat* seat_ = nullptr;
  std::size_t open_seats_ = 0;
  unsigned polls_ = 0;           ///< In this turn.
  unsigned fruitless_turns_ = 0; ///< Since a block last started.
  Context caller_;
  std::optional<Fault> fault_;
};

} // namespace heddle::cpu

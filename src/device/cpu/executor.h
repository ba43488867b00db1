#pragma once

#include "device/cpu/command.h"
#include "device/cpu/fault.h"
#include "device/cpu/fiber_block.h"
#include "device/cpu/signals.h"
#include "runtime/per_thread.h"

namespace heddle::cpu {

/// A launch, ready to run.
struct Grid {
  const Code* code = nullptr;
  Dim3 size;
  Dim3 block_size;
  std::uint32_t dynamic_shared_bytes = 0;
};

/// Runs blocks on one thread, be it a worker or the program's own. A kernel gets a stack and
/// floating-point modes of its own, so that it behaves the same on any thread, and so that after a
/// fault the thread can simply switch back.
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
  const Code& code() const { return *code_; }
  FiberBlock& fibers() { return fibers_; }
  const Mapping& running_stack() const;
  [[noreturn]] void abandon(const Fault& fault);

private:
  Status reserve_memory(const Grid& grid);
  [[noreturn]] static void start(Handover handover);
  void run_blocks();
  void run_fibers();
  const FiberBlock::Fiber* current_fiber() const;
  void report(const Fault& fault) const;
  static void interrupt_all(const DeviceState& device);

  SignalCatcher signals_;
  Mapping stack_;
  Mapping shared_;
  Mapping scratch_;
  FiberBlock fibers_;

  std::atomic<const DeviceState*> device_ = nullptr; ///< Null outside a kernel.
  const Code* code_ = nullptr;
  Share* share_ = nullptr;
  host::Block block_{};
  Context caller_ = nullptr;
  std::optional<Fault> fault_;
};

} // namespace heddle::cpu

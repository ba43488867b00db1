#include "device/cpu/executor.h"

#include "device/cpu/machine.h"
#include "device/cpu/services.h"

#include <cstdio>
#include <pmmintrin.h>
#include <thread>

namespace heddle::cpu {
namespace {

// The program's stack limit is for a GPU's frames. A host's are larger, and a vector frame holds a
// whole warp's.
constexpr std::size_t scalar_frame_growth = 8;
constexpr std::size_t vector_frame_growth = 128;
constexpr std::size_t fiber_stack_slack = 384 << 10;
constexpr std::size_t block_stack_slack = 8 << 20;
constexpr std::size_t block_guard_bytes = 16 << 20;

/// Room on either side of shared memory, so that the small overruns a GPU forgives do not fault.
constexpr std::size_t shared_margin_bytes = 4 * host::block_memory_alignment;

/// Round to nearest, keep subnormals, raise no signals.
constexpr unsigned default_float_modes = _MM_MASK_MASK;

struct ExecutorList {
  std::mutex mutex;
  std::vector<Executor*> all;
};

ExecutorList& executor_list() {
  // Never destroyed, since workers outlive static objects.
  static ExecutorList& list = *new ExecutorList;
  return list;
}

Status grow(Mapping& memory, std::size_t bytes) {
  if (memory.size() < bytes)
    memory = HEDDLE_TRY(Mapping::create(bytes, block_guard_bytes));
  return {};
}

Dim3 nth_position(std::uint64_t number, Dim3 size) {
  if (number < size.x)
    return {static_cast<std::uint32_t>(number), 0, 0};
  const std::uint64_t row = number / size.x;
  return {static_cast<std::uint32_t>(number % size.x), static_cast<std::uint32_t>(row % size.y),
          static_cast<std::uint32_t>(row / size.y)};
}

void advance(Dim3& position, Dim3 size) {
  if (++position.x < size.x)
    return;
  position.x = 0;
  if (++position.y < size.y)
    return;
  position.y = 0;
  ++position.z;
}

} // namespace

Executor::Executor() {
  const std::scoped_lock lock(executor_list().mutex);
  executor_list().all.push_back(this);
}

Executor::~Executor() {
  const std::scoped_lock lock(executor_list().mutex);
  std::erase(executor_list().all, this);
}

void Executor::run(const Grid& grid, const std::byte* arguments, Share& share) {
  Executor& self = PerThread<Executor>::get();
  self.code_ = grid.code;
  if (!self.reserve_memory(grid)) {
    self.report({.kind = Fault::Kind::NoWorkingMemory});
    return;
  }
  self.share_ = &share;
  self.block_ = {.arguments = arguments,
                 .variables = grid.code->variables,
                 .shared = self.shared_.begin() + shared_margin_bytes,
                 .services = &kernel_services,
                 .grid_size = grid.size,
                 .block_size = grid.block_size,
                 .dynamic_shared_bytes = grid.dynamic_shared_bytes};

  self.device_.store(&grid.code->device, std::memory_order_relaxed);
  switch_to(make_context(self.stack_, start), &self);
  self.device_.store(nullptr, std::memory_order_relaxed);
  if (self.fault_) {
    self.report(*self.fault_);
    self.fault_.reset();
  }
}

Status Executor::reserve_memory(const Grid& grid) {
  const CompiledKernel& compiled = code_->compiled;
  HEDDLE_TRY(grow(stack_, compiled.stack_bytes + vector_frame_growth * code_->device.stack_limit +
                              block_stack_slack));
  HEDDLE_TRY(grow(shared_, std::max(compiled.shared_bytes + grid.dynamic_shared_bytes,
                                    code_->device.properties.max_shared_bytes) +
                               2 * shared_margin_bytes));
  return grow(scratch_, compiled.scratch_bytes);
}

void Executor::start(Handover handover) {
  Executor& self = *static_cast<Executor*>(handover.data);
  self.caller_ = handover.fctx;
  // Switching back restores the caller's modes.
  constexpr unsigned flush_modes = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
  const unsigned modes =
      default_float_modes | (self.code_->compiled.flush_subnormals ? flush_modes : 0);
  if ((_mm_getcsr() & ~_MM_EXCEPT_MASK) != modes)
    _mm_setcsr(modes);
  self.run_blocks();
  switch_to(self.caller_);
  HEDDLE_UNREACHABLE("a finished launch was resumed");
}

void Executor::run_blocks() {
  const Health& health = code_->device.health;
  const bool vectorised = code_->compiled.backend == Backend::Simd;
  auto* const run_vectors = code_->object.entry<host::BlockEntry>();
  for (Share::Run run = share_->claim(); run.count > 0; run = share_->claim()) {
    block_.block_index = nth_position(run.first, block_.grid_size);
    for (; run.count > 0; --run.count, advance(block_.block_index, block_.grid_size)) {
      if (health.has_failed())
        return;
      if (vectorised)
        run_vectors(&block_, block_.arguments, block_.shared, scratch_.begin());
      else
        run_fibers();
    }
  }
}

void Executor::run_fibers() {
  const std::size_t stack_bytes = code_->compiled.stack_bytes +
                                  scalar_frame_growth * code_->device.stack_limit +
                                  fiber_stack_slack;
  switch (fibers_.run(block_, code_->object.entry<host::ThreadEntry>(), stack_bytes,
                      code_->device.health)) {
  case FiberBlock::Outcome::Finished: return;
  case FiberBlock::Outcome::Deadlocked:
    abandon({.kind = Fault::Kind::Deadlock, .instruction = fibers_.current()->call.site});
  case FiberBlock::Outcome::OutOfStacks: abandon({.kind = Fault::Kind::NoWorkingMemory});
  }
}

const FiberBlock::Fiber* Executor::current_fiber() const {
  return code_->compiled.backend == Backend::Reference ? fibers_.current() : nullptr;
}

const Mapping& Executor::running_stack() const {
  return current_fiber() ? *current_fiber()->stack : stack_;
}

void Executor::abandon(const Fault& fault) {
  Fault& kept = fault_.emplace(fault);
  kept.block = block_.block_index;
  if (current_fiber())
    kept.thread = current_fiber()->index;
  switch_to(caller_);
  HEDDLE_UNREACHABLE("an abandoned launch was resumed");
}

void Executor::report(const Fault& fault) const {
  if (fault.kind == Fault::Kind::Assertion)
    std::fputs(assertion_report(fault).c_str(), stderr);
  if (code_->device.health.fail([&] { return describe(fault, *code_); }))
    interrupt_all(code_->device);
}

/// Other blocks might wait for ever for the one that failed.
void Executor::interrupt_all(const DeviceState& device) {
  for (bool any_left = true; any_left;) {
    any_left = false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const std::scoped_lock lock(executor_list().mutex);
    for (const Executor* executor : executor_list().all) {
      if (executor->device_ == &device) {
        executor->signals_.interrupt();
        any_left = true;
      }
    }
  }
}

} // namespace heddle::cpu

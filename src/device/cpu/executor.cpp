#include "device/cpu/executor.h"

#include "device/cpu/machine.h"
#include "device/cpu/services.h"
#include "support/log.h"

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

constexpr unsigned polls_in_a_turn = 16;
/// Long enough that waiting for a block on another core seldom starts one more.
constexpr unsigned patience_in_turns = 512;
/// Some seconds, after which the blocks may well be waiting for others that cannot start.
constexpr unsigned suspicious_turns = 1 << 22;

struct ExecutorList {
  std::mutex mutex;
  std::vector<Executor*> all;
};

ExecutorList& executor_list() {
  // Never destroyed, since workers outlive static objects.
  static ExecutorList& list = *new ExecutorList;
  return list;
}

/// Stepping would be cut short whenever another core reached a breakpoint.
checker::Turnstile& debugger_turnstile() {
  static checker::Turnstile& turnstile = *new checker::Turnstile;
  return turnstile;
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
  self.grid_ = &grid;
  self.arguments_ = arguments;
  self.share_ = &share;
  self.blocks_in_hand_ = self.open_seats_ = self.service_call = 0;
  self.has_run_out_ = false;
  self.choice_ = {};
  self.take_turns();
  if (self.fault_) {
    self.waiting_.clear();
    for (Seat& seat : self.seats_)
      seat.calls = {};
    self.report(*self.fault_);
    self.fault_.reset();
  }
}

void Executor::take_turns() {
  do {
    if (open_seats_ > 0 && !wants_another_seat()) {
      seat_ = waiting_.front();
      waiting_.pop_front();
      if (fruitless_turns_ == suspicious_turns && !has_run_out_)
        log_once(fmt::format(
            "the running blocks of kernel '{}' have long been waiting, and the others cannot start "
            "until one ends; only a cooperative launch lets a whole grid synchronise",
            code().kernel.source_name));
    } else if (!open_seat()) {
      fault_ = {.kind = Fault::Kind::NoWorkingMemory};
      return;
    }
    polls_ = 0;
    seat_->is_waiting = false;
    std::unique_lock<checker::Turnstile> alone;
    if (code().device.is_tracked)
      alone = std::unique_lock(code().device.checker->turnstile);
    else if (code().compiled.is_debuggable)
      alone = std::unique_lock(debugger_turnstile());
    device_.store(&code().device, std::memory_order_relaxed);
    seat_->context = seat_->calls.during([this] { return switch_to(seat_->context, this); });
    device_.store(nullptr, std::memory_order_relaxed);
    if (seat_->is_waiting)
      waiting_.push_back(seat_);
  } while (!fault_ && !waiting_.empty());
}

bool Executor::wants_another_seat() const {
  const DeviceProperties& device = code().device.properties;
  // The other workers may all be busy, so one must be able to hold what the whole device can.
  if (has_run_out_ || open_seats_ >= std::size_t{device.resident_blocks} * device.processors)
    return false;
  const bool lacks_fair_share =
      grid_->cooperative && open_seats_ * code().device.workers < grid_->size.volume();
  return lacks_fair_share || fruitless_turns_ >= patience_in_turns;
}

Status Executor::open_seat() {
  seat_ = open_seats_ < seats_.size() ? &seats_[open_seats_] : &seats_.emplace_back();
  ++open_seats_;
  seat_->code = grid_->code;
  const CompiledKernel& compiled = code().compiled;
  const DeviceState& device = code().device;
  HEDDLE_TRY(grow(seat_->stack, compiled.stack_bytes + vector_frame_growth * device.stack_limit +
                                    block_stack_slack));
  HEDDLE_TRY(grow(seat_->shared, std::max(compiled.shared_bytes + grid_->dynamic_shared_bytes,
                                          device.properties.max_shared_bytes) +
                                     2 * shared_margin_bytes));
  HEDDLE_TRY(grow(seat_->scratch, compiled.scratch_bytes));
  seat_->block = {.arguments = arguments_,
                  .variables = code().variables,
                  .shared = seat_->shared.begin() + shared_margin_bytes,
                  .services = &kernel_services,
                  .grid_size = grid_->size,
                  .block_size = grid_->block_size,
                  .dynamic_shared_bytes = grid_->dynamic_shared_bytes};
  if (device.checker && !seat_->watch)
    seat_->watch = std::make_unique<checker::Watch>(*device.checker, own_memory_at);
  seat_->context = make_context(seat_->stack, start);
  return {};
}

void Executor::start(Handover handover) {
  Executor& self = *static_cast<Executor*>(handover.data);
  self.caller_ = arrive(handover);
  // Switching back restores the caller's modes.
  constexpr unsigned flush_modes = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
  const unsigned modes =
      default_float_modes | (self.code().compiled.flush_subnormals ? flush_modes : 0);
  if ((_mm_getcsr() & ~_MM_EXCEPT_MASK) != modes)
    _mm_setcsr(modes);
  self.run_blocks();
  leave_for(self.caller_);
}

void Executor::run_blocks() {
  const Health& health = code().device.health;
  const bool vectorised = code().compiled.backend == Backend::Simd;

  Seat& seat = *seat_;
  while (!health.has_failed() && take_block(seat.block)) {
    if (seat.watch)
      seat.watch->begin(
          grid_->operation, seat.block.block_index,
          {seat.block.shared, code().compiled.shared_bytes + grid_->dynamic_shared_bytes});
    if (vectorised)
      seat.code->object.entry<host::BlockEntry>()(&seat.block, arguments_, seat.block.shared,
                                                  seat.scratch.begin());
    else
      run_fibers();
  }
}

bool Executor::take_block(host::Block& block) {
  if (blocks_in_hand_ == 0) {
    const Share::Run run = share_->claim();
    has_run_out_ = run.count == 0;
    blocks_in_hand_ = run.count;
    if (grid_->code->tuner)
      tune();
    if (has_run_out_)
      return false;
    next_block_ = nth_position(run.first, grid_->size);
  }
  --blocks_in_hand_;
  block.block_index = next_block_;
  advance(next_block_, grid_->size);
  fruitless_turns_ = 0;
  return true;
}

/// Reports on the last run of blocks, and takes code for the next. Such a kernel has only one seat.
void Executor::tune() {
  using Clock = std::chrono::steady_clock;
  Tuner& tuner = *grid_->code->tuner;
  if (choice_.is_timed)
    tuner.record(choice_, chosen_for_, Clock::now() - chosen_at_);
  if (has_run_out_)
    return;
  choice_ = tuner.choose(arguments_);
  if (!grow(seat_->scratch, choice_.code->compiled.scratch_bytes))
    choice_ = {grid_->code};
  seat_->code = choice_.code;
  chosen_for_ = blocks_in_hand_;
  if (choice_.is_timed)
    chosen_at_ = Clock::now();
}

void Executor::run_fibers() {
  const std::size_t stack_bytes = code().compiled.stack_bytes +
                                  scalar_frame_growth * code().device.stack_limit +
                                  fiber_stack_slack;
  switch (fibers().run(seat_->block, code().object.entry<host::ThreadEntry>(), stack_bytes,
                       [] { running()->note_poll(); })) {
  case FiberBlock::Outcome::Finished: return;
  case FiberBlock::Outcome::Deadlocked:
    abandon({.kind = Fault::Kind::Deadlock, .instruction = fibers().current()->call.site});
  case FiberBlock::Outcome::OutOfStacks: abandon({.kind = Fault::Kind::NoWorkingMemory});
  }
}

void Executor::note_poll() {
  if (++polls_ < polls_in_a_turn)
    return;
  if (code().device.health.has_failed())
    abandon({.kind = Fault::Kind::Interrupted});
  ++fruitless_turns_;
  share_->claim_singly();
  seat_->is_waiting = true;
  caller_ = switch_to(caller_);
  if (seat_->watch)
    seat_->watch->resume();
}

host::Bounds Executor::own_memory_at(std::uint64_t address) {
  const Executor& self = *running();
  const auto as_bounds = [](const std::byte* start, std::size_t size) {
    return host::Bounds{std::bit_cast<std::uint64_t>(start), size};
  };
  for (const host::Bounds bounds :
       {as_bounds(self.running_stack().begin(), self.running_stack().size()),
        as_bounds(self.seat_->scratch.begin(), self.seat_->scratch.size()),
        as_bounds(self.arguments_, self.code().kernel.argument_bytes),
        self.code().object.constants()})
    if (bounds.holds(address))
      return bounds;
  return {};
}

const FiberBlock::Fiber* Executor::current_fiber() const {
  return code().compiled.backend == Backend::Reference ? seat_->fibers.current() : nullptr;
}

const Mapping& Executor::running_stack() const {
  return current_fiber() ? *current_fiber()->stack : seat_->stack;
}

void Executor::abandon(const Fault& fault) {
  Fault& kept = fault_.emplace(fault);
  kept.block = seat_->block.block_index;
  if (current_fiber())
    kept.thread = current_fiber()->index;
  leave_for(caller_);
}

void Executor::report(const Fault& fault) const {
  if (fault.kind == Fault::Kind::Assertion)
    std::fputs(assertion_report(fault).c_str(), stderr);
  if (code().device.health.fail([&] {
        Error error = describe(fault, code());
        if (code().device.checker)
          code().device.checker->note_fault(error.message);
        return error;
      }))
    interrupt_all(code().device);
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

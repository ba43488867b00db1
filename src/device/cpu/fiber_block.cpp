#include "device/cpu/fiber_block.h"

#include "device/cpu/machine.h"
#include "protocol/lanes.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace heddle::cpu {
namespace {

constexpr std::size_t fiber_guard_bytes = 1 << 20;

/// Linux allows a process 65530 mappings, and a guarded stack takes two. Stacks past this many, as
/// on a machine with many cores, go without a guard.
constexpr std::size_t max_guarded_stacks = 16384;
std::atomic<std::size_t> fiber_stack_count = 0;

std::uint32_t lanes_where(std::uint32_t mask, auto holds) {
  std::uint32_t found = 0;
  for_each_lane(mask, [&](unsigned lane) { found |= holds(lane) ? 1U << lane : 0; });
  return found;
}

} // namespace

FiberBlock::Outcome FiberBlock::run(const host::Block& block, host::ThreadEntry* entry,
                                    std::size_t stack_bytes, void (*note_poll)()) {
  if (stack_bytes > stack_bytes_) {
    drop_stacks();
    stack_bytes_ = stack_bytes;
  }
  entry_ = entry;
  begin(block);

  while (live_ > 0) {
    if (std::ranges::none_of(warps_, &Warp::ready)) {
      current_ = &first_waiter();
      return Outcome::Deadlocked;
    }
    for (std::size_t number = 0; number < warps_.size(); ++number) {
      const std::span<Fiber> lanes = std::span(fibers_).subspan(number * warp_size);
      bool resumed = true;
      for_each_lane(warps_[number].ready,
                    [&](unsigned lane) { resumed = resumed && resume(lanes[lane]); });
      if (!resumed)
        return Outcome::OutOfStacks;
      end_warp_waits(warps_[number], lanes);
    }
    if (at_barrier_ > 0 && at_barrier_ == live_)
      end_barrier();
    if (std::exchange(has_polled_, false))
      note_poll();
  }
  return Outcome::Finished;
}

void FiberBlock::begin(const host::Block& block) {
  fibers_.clear();
  for (std::uint32_t z = 0; z < block.block_size.z; ++z)
    for (std::uint32_t y = 0; y < block.block_size.y; ++y)
      for (std::uint32_t x = 0; x < block.block_size.x; ++x)
        static_cast<host::Thread&>(fibers_.emplace_back()) = {&block, {x, y, z}};
  live_ = fibers_.size();
  at_barrier_ = 0;
  current_ = nullptr;

  warps_.clear();
  for (unsigned first = 0; first < live_; first += warp_size) {
    const std::uint32_t lanes = ~0U >> (warp_size - std::min(warp_size, live_ - first));
    warps_.push_back({.live = lanes, .ready = lanes});
  }
  // A block that ended in a fault did not return its stacks.
  if (idle_stacks_.size() != stacks_.size())
    drop_stacks();
}

std::pair<FiberBlock::Warp&, std::uint32_t> FiberBlock::place_of(const Fiber& fiber) {
  const std::size_t number = &fiber - fibers_.data();
  return {warps_[number / warp_size], 1U << number % warp_size};
}

/// False if the thread is yet to start and there is no stack for it.
bool FiberBlock::resume(Fiber& fiber) {
  if (!fiber.stack) {
    fiber.stack = take_stack();
    if (!fiber.stack)
      return false;
    // The tops of all the stacks would otherwise compete for a few sets of the cache.
    const std::size_t inset = (stacks_.size() - idle_stacks_.size()) * 5 * cache_line % page_bytes;
    fiber.context = make_context(*fiber.stack, start_fiber, inset);
  }
  current_ = &fiber;
  fiber.context = switch_to(fiber.context, this);
  current_ = nullptr;
  return true;
}

void FiberBlock::start_fiber(Handover handover) {
  FiberBlock& self = *static_cast<FiberBlock*>(handover.data);
  const Fiber& fiber = *self.current_;
  self.scheduler_ = arrive(handover);
  self.entry_(&fiber);

  const auto [warp, lane] = self.place_of(fiber);
  warp.live &= ~lane;
  warp.ready &= ~lane;
  --self.live_;
  self.idle_stacks_.push_back(fiber.stack);
  leave_for(self.scheduler_);
}

std::uint32_t FiberBlock::wait(const Call& call) {
  Fiber& fiber = fibers_[current_ - fibers_.data()];
  const auto [warp, lane] = place_of(fiber);
  fiber.call = call;
  warp.ready &= ~lane;
  if (call.wait == Wait::Barrier)
    ++at_barrier_;
  else
    warp.gathering |= lane;
  yield();
  return fiber.result;
}

void FiberBlock::end_warp_waits(Warp& warp, std::span<Fiber> lanes) {
  for (std::uint32_t unseen = warp.gathering; unseen != 0;) {
    const Call first = lanes[std::countr_zero(unseen)].call;
    const std::uint32_t group = lanes_where(unseen, [&](unsigned lane) {
      return lanes[lane].call.wait == first.wait && lanes[lane].call.key == first.key;
    });
    unseen &= ~group;
    if (first.wait != Wait::ActiveMask && (first.key & warp.live & ~group) != 0)
      continue;

    const std::uint32_t votes =
        lanes_where(group, [&](unsigned lane) { return lanes[lane].call.value != 0; });
    for_each_lane(group, [&](unsigned lane) {
      const unsigned source = lanes[lane].call.source_lane;
      if (first.wait == Wait::Shuffle)
        lanes[lane].result =
            lanes[source < warp_size && (group >> source & 1) ? source : lane].call.value;
      else
        lanes[lane].result = first.wait == Wait::Ballot ? votes & first.key : group;
    });
    warp.gathering &= ~group;
    warp.ready |= group;
  }
}

void FiberBlock::end_barrier() {
  const unsigned votes = std::ranges::count_if(fibers_, [this](const Fiber& fiber) {
    const auto [warp, lane] = place_of(fiber);
    return (warp.live & lane) && fiber.call.value != 0;
  });
  for (Fiber& fiber : fibers_) {
    const auto kind = static_cast<host::BarrierKind>(fiber.call.key);
    fiber.result = kind == host::BarrierKind::And  ? votes == live_
                   : kind == host::BarrierKind::Or ? votes != 0
                                                   : votes;
  }
  for (Warp& warp : warps_)
    warp.ready = warp.live;
  at_barrier_ = 0;
}

/// In a deadlock some thread waits for its warp, since a barrier alone always ends.
const FiberBlock::Fiber& FiberBlock::first_waiter() const {
  const auto warp = std::ranges::find_if(warps_, &Warp::gathering);
  return fibers_[(warp - warps_.begin()) * warp_size + std::countr_zero(warp->gathering)];
}

const Mapping* FiberBlock::take_stack() {
  if (!idle_stacks_.empty()) {
    const Mapping* stack = idle_stacks_.back();
    idle_stacks_.pop_back();
    return stack;
  }
  Expected<Mapping> stack =
      Mapping::create(stack_bytes_, fiber_stack_count < max_guarded_stacks ? fiber_guard_bytes : 0);
  if (!stack)
    return nullptr;
  ++fiber_stack_count;
  return &stacks_.emplace_back(*std::move(stack));
}

void FiberBlock::drop_stacks() {
  fiber_stack_count -= stacks_.size();
  idle_stacks_.clear();
  stacks_.clear();
}

} // namespace heddle::cpu

#include "checker/block_order.h"

#include <algorithm>

namespace heddle::checker {

void BlockOrder::begin(std::shared_ptr<const Operation> operation, Dim3 block_index) {
  if (operation != turn_.operation) {
    floor_ = history_.floor_for(operation);
    alone_since_ = history_.now() + 1;
    if (floor_ == alone_since_)
      releases_.global.clear();
    threads_.resize(std::max<std::size_t>(threads_.size(), operation->block_size.volume()));
  }
  if (std::exchange(has_news_, false))
    for (ThreadState& thread : threads_)
      thread.knowledge = 0;
  if (!shared_locations_.empty())
    shared_locations_.clear();
  turn_ = history_.begin({.block_index = block_index, .operation = std::move(operation)});
  barrier_ = turn_.start;
  knowledge_ = 0;
  has_dealings_ = false;
}

void BlockOrder::resume() {
  turn_ = history_.begin(turn_);
  alone_since_ = turn_.start;
}

bool BlockOrder::search(Stamp access, std::uint32_t thread) {
  const Epoch time = access.epoch();
  const Turn* then = time >= turn_.start ? &turn_ : history_.turn_at(time);
  if (!then ||
      (then->operation != turn_.operation && then->operation->is_within(turn_.operation->clock)))
    return true;

  const ThreadState& state = threads_[thread];
  if (then->block == block()) {
    const unsigned warp = thread / warp_size;
    if (time < barrier_ || access.thread() == thread ||
        (access.thread() / warp_size == warp &&
         time < std::max(warps_[warp].met, state.lanes[access.thread() % warp_size])))
      return true;
  }
  return releases_.covers(state.knowledge, block(), access, then->block) ||
         releases_.covers(knowledge_, block(), access, then->block);
}

void BlockOrder::pass_barrier() {
  barrier_ = history_.tick();
  published_ = fences_;
  if (std::exchange(has_news_, false)) {
    Releases::Knowledge last = 0;
    for (ThreadState& thread : threads_)
      if (const Releases::Knowledge own = std::exchange(thread.knowledge, 0);
          own != 0 && own != last)
        knowledge_ = releases_.join(knowledge_, last = own);
  }
}

void BlockOrder::pass_warp_barrier(unsigned warp, std::uint32_t lanes) {
  const Epoch now = history_.tick();
  has_dealings_ = true;
  ThreadState* first = &threads_[warp * warp_size];
  Releases::Knowledge knowledge = 0;
  for_each_lane(
      lanes, [&](unsigned lane) { knowledge = releases_.join(knowledge, first[lane].knowledge); });
  for_each_lane(lanes, [&](unsigned lane) {
    first[lane].knowledge = knowledge;
    first[lane].met_warp = now;
  });
  if (lanes == ~0U) {
    warps_[warp].met = now;
    return;
  }

  std::array<Epoch, warp_size> known{};
  for_each_lane(lanes, [&](unsigned lane) {
    std::ranges::transform(known, first[lane].lanes, known.begin(), std::ranges::max);
    known[lane] = now;
  });
  for_each_lane(lanes, [&](unsigned lane) { first[lane].lanes = known; });
}

void BlockOrder::fence(unsigned warp, std::uint32_t lanes, Site::Release scope) {
  const Epoch now = history_.tick();
  const auto mark = [&](Fences& fences) {
    std::fill_n(fences.begin(), scope == Site::Release::Device ? 2 : 1, now);
  };
  mark(fences_);
  mark(warps_[warp].fences);
  for_each_lane(lanes, [&](unsigned lane) { mark(threads_[warp * warp_size + lane].fences); });
}

// Any strong read learns what its location holds. CUDA's own samples leave out the fence after it.
void BlockOrder::synchronise(std::uint32_t thread, std::uint64_t address, bool is_shared,
                             const Site& site) {
  Releases::Locations& locations = is_shared ? shared_locations_ : releases_.global;
  if (const auto found = locations.empty() ? locations.end() : locations.find(address);
      found != locations.end()) {
    threads_[thread].knowledge = releases_.join(threads_[thread].knowledge, found->second);
    has_dealings_ = has_news_ = true;
  }
  if (site.writes && fences_[0] > block())
    publish(thread, locations[address], is_shared);
}

/// A fence by another thread counts too, if this one has met that thread since.
void BlockOrder::publish(std::uint32_t thread, Releases::Knowledge& location, bool is_shared) {
  const ThreadState& state = threads_[thread];
  const Warp& warp = warps_[thread / warp_size];
  for (const bool is_wide : {true, false}) {
    if (is_wide ? is_shared : !is_shared && fences_[0] == fences_[1])
      continue;
    const Releases::Promise promise{
        .block = block(),
        .thread = thread,
        .is_for_own_block = !is_wide,
        .by_thread = state.fences[is_wide],
        .by_warp = std::min(state.met_warp, warp.fences[is_wide]),
        .by_block = state.fences[is_wide] > barrier_ ? barrier_ : published_[is_wide]};
    if (std::max({promise.by_thread, promise.by_warp, promise.by_block}) > block())
      location = releases_.add(promise, location, releases_.join(state.knowledge, knowledge_));
  }
}

} // namespace heddle::checker

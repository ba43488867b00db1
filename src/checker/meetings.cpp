#include "checker/meetings.h"

namespace heddle::checker {

void Meetings::begin(const Operation& operation, Dim3 block_index) {
  operation_ = &operation;
  block_index_ = block_index;
  barrier_.reset();
  warps_.assign((operation.block_size.volume() + warp_size - 1) / warp_size, {});
}

void Meetings::report_absence(const Actor& waiter, const Actor& absentee) {
  checker_.findings.add({Check::BadWarpMask, false, waiter.place(), absentee.place()}, [&] {
    return Finding{.summary = "a mask names a lane that neither takes part nor exits",
                   .traces = {waiter.trace("called"), absentee.trace("a wait elsewhere")}};
  });
}

void Meetings::note_arrival(std::uint32_t site, unsigned warp, std::uint32_t lanes) {
  Warp& state = warps_[warp];
  if (const std::uint32_t late = state.missed & lanes)
    report_absence(actor(state.missed_site, warp, state.missed_by),
                   actor(site, warp, std::countr_zero(late)));
  state.missed &= ~lanes;
}

void Meetings::reach_barrier(std::uint32_t site, unsigned warp, std::uint32_t lanes) {
  const Actor own = actor(site, warp, std::countr_zero(lanes));
  if (!barrier_)
    barrier_ = {site, own.thread};
  if (const Actor first = actor(barrier_->first, 0, barrier_->second); first.site_number != site)
    checker_.findings.add({Check::DivergentBarrier, false, first.place(), own.place()}, [&] {
      return Finding{.summary = "threads of one block wait at different barriers",
                     .traces = {first.trace("reached"), own.trace("reached")}};
    });

  note_arrival(site, warp, lanes);
  Warp& state = warps_[warp];
  state.at_barrier |= lanes;
  for_each_lane(state.waiting, [&](unsigned lane) {
    if (const Lane& waiter = lane_of(warp, lane); waiter.mask & lanes)
      report_absence(actor(waiter.site, warp, lane), own);
  });
}

bool Meetings::pass_barrier(unsigned warp, std::uint32_t lanes) {
  if ((warps_[warp].at_barrier & lanes) == 0)
    return false;
  for (Warp& each : warps_)
    each.at_barrier = 0;
  barrier_.reset();
  if (order_)
    order_->pass_barrier();
  return true;
}

void Meetings::reach_warp(std::uint32_t site, unsigned warp, std::uint32_t lanes,
                          const host::WarpProbe& probe) {
  note_arrival(site, warp, lanes);
  Warp& state = warps_[warp];
  std::uint32_t previous_mask = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const auto mask = static_cast<std::uint32_t>(probe.values[lane]);
    const Actor own = actor(site, warp, lane);
    lane_of(warp, lane) = {site, mask,
                           static_cast<std::uint32_t>(probe.addresses[lane] % warp_size),
                           probe.taints[lane], 0};
    if ((mask >> lane & 1) == 0) {
      checker_.findings.add({Check::BadWarpMask, false, own.place()}, [&] {
        return Finding{.summary =
                           fmt::format("lane {} is not in its own mask, {:#010x}", lane, mask),
                       .traces = {own.trace("called")}};
      });
      return;
    }

    if (std::exchange(previous_mask, mask) != mask) {
      if (const std::uint32_t away = mask & state.at_barrier)
        report_absence(own, actor(barrier_->first, warp, std::countr_zero(away)));
      for_each_lane(mask & state.waiting, [&](unsigned other) {
        if (const Lane& waiter = lane_of(warp, other);
            waiter.mask != mask && (waiter.mask >> lane & 1))
          report_absence(own, actor(waiter.site, warp, other));
      });
    }
    state.waiting |= 1U << lane;
  });
}

void Meetings::pass_warp(unsigned warp, std::uint32_t lanes, host::WarpProbe& probe) {
  while (const std::uint32_t first = warps_[warp].waiting & lanes) {
    const std::uint32_t mask = lane_of(warp, std::countr_zero(first)).mask;
    std::uint32_t group = 0;
    for_each_lane(warps_[warp].waiting, [&](unsigned lane) {
      group |= lane_of(warp, lane).mask == mask ? 1U << lane : 0;
    });
    complete(warp, group);
  }
  for_each_lane(lanes, [&](unsigned lane) { probe.taints[lane] = lane_of(warp, lane).received; });
}

void Meetings::complete(unsigned warp, std::uint32_t group) {
  Warp& state = warps_[warp];
  const unsigned leader = std::countr_zero(group);
  const Lane& first = lane_of(warp, leader);
  state.waiting &= ~group;
  if (const std::uint32_t missed = first.mask & ~group)
    state = {state.at_barrier, state.waiting, missed, first.site, leader};

  for_each_lane(group, [&](unsigned lane) {
    Lane& own = lane_of(warp, lane);
    if (group >> own.source & 1) {
      own.received = lane_of(warp, own.source).offered;
      return;
    }
    const Actor reader = actor(own.site, warp, lane);
    own.received = checker_.taint_for({reader.place(), 0}, [&] {
      return Source{Check::BadWarpMask, {reader.trace("it was shuffled")}};
    });
  });
  if (order_ && operation_->kernel->table.sites[first.site].orders_memory)
    order_->pass_warp_barrier(warp, group);
}

} // namespace heddle::checker

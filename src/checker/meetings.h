#pragma once

#include "checker/actor.h"
#include "checker/block_order.h"
#include "checker/checker.h"

namespace heddle::checker {

/// Follows a block's threads through barriers and warp operations. A meeting is over as soon as any
/// thread passes it, so whoever has not come by then never will.
class Meetings {
public:
  /// `order` is null unless memory is tracked.
  Meetings(Checker& checker, BlockOrder* order) : checker_(checker), order_(order) {}

  void begin(const Operation& operation, Dim3 block_index);

  void reach_barrier(std::uint32_t site, unsigned warp, std::uint32_t lanes);
  /// True for the first lanes to pass.
  bool pass_barrier(unsigned warp, std::uint32_t lanes);
  /// The taints are the runtime's own.
  void reach_warp(std::uint32_t site, unsigned warp, std::uint32_t lanes,
                  const host::WarpProbe& probe);
  void pass_warp(unsigned warp, std::uint32_t lanes, host::WarpProbe& probe);

private:
  struct Lane {
    std::uint32_t site;
    std::uint32_t mask;
    std::uint32_t source;
    Taint offered;
    Taint received;
  };

  /// Each mask has a bit for each lane.
  struct Warp {
    std::uint32_t at_barrier = 0;
    std::uint32_t waiting = 0;
    std::uint32_t missed = 0; ///< They did not come when named, which is right only if they exit.
    std::uint32_t missed_site = 0;
    unsigned missed_by = 0;
  };

  Actor actor(std::uint32_t site, unsigned warp, unsigned lane) const {
    return {*operation_, block_index_, warp * warp_size + lane, site};
  }
  Lane& lane_of(unsigned warp, unsigned lane) { return lanes_[warp * warp_size + lane]; }
  void note_arrival(std::uint32_t site, unsigned warp, std::uint32_t lanes);
  void complete(unsigned warp, std::uint32_t group);
  void report_absence(const Actor& waiter, const Actor& absentee);

  Checker& checker_;
  BlockOrder* order_;
  const Operation* operation_ = nullptr;
  Dim3 block_index_;
  /// The site and thread of the first to reach the barrier that is not over.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> barrier_;
  std::vector<Warp> warps_;
  std::array<Lane, max_block_threads> lanes_{};
};

} // namespace heddle::checker

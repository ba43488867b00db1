#pragma once

#include "checker/actor.h"
#include "checker/block_order.h"
#include "checker/checker.h"

namespace heddle::checker {

/// Keeps the shadows up to date for one block or copy, and finds races and unwritten memory. Its
/// caller holds the turnstile.
class Tracker {
public:
  /// Memory with a shadow.
  struct Area {
    host::Bounds bounds;
    Shadow* shadow = nullptr;
    const Region* region = nullptr; ///< Null for shared memory.
  };

  /// One thread's access, which lies within its area.
  struct Access {
    Stamp stamp;
    std::uint64_t address;
    std::uint64_t bytes;
    Taint taint = 0;                        ///< Of what it writes.
    const host::WarpProbe* probe = nullptr; ///< For a plain write: what it and its warp write,
    std::uint32_t earlier_lanes = 0;        ///< and which lanes have done so but for the store.
  };

  explicit Tracker(Checker& checker)
      : checker_(checker), order_(checker.history, checker.releases) {}

  BlockOrder& order() { return order_; }

  /// Memory whose last write is earlier than this holds nothing.
  Stamp birth_of(const Area& area) const {
    return area.region ? Stamp{area.region->starts_unwritten} : Stamp::at(order_.block());
  }
  bool is_sound(const Area& area) const { return area.shadow->is_sound(birth_of(area)); }

  /// Gives the taint of all that the memory held, if it held nothing sound.
  Taint track(const Area& area, const Access& access);

  /// Does the same for plain accesses with no taint, until one needs a closer look. Gives the lanes
  /// that are left.
  std::uint32_t track_quickly(const Area& area, const Site& site, Stamp stamp, unsigned warp,
                              std::uint32_t lanes, const host::WarpProbe& probe);

private:
  void visit(const Area& area, const Access& access, Cell cell, Stamp stamp, bool& is_reported);

  Taint taint_of_unwritten(const Area& area, Stamp read);
  bool rewrites_value(const Access& access) const;
  void report_race(const Area& area, const Access& access, Stamp earlier);
  Actor actor_of(Stamp stamp, const Turn& turn) const {
    return {*turn.operation, turn.block_index, stamp.thread(),
            stamp.site() == Stamp::unknown_site ? UINT32_MAX : stamp.site()};
  }

  Checker& checker_;
  BlockOrder order_;
};

} // namespace heddle::checker

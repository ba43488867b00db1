#pragma once

#include "checker/history.h"
#include "checker/releases.h"
#include "protocol/lanes.h"

#include <bit>

namespace heddle::checker {

/// Which earlier accesses come before what each thread of a running block does next. A copy counts
/// as a block of one thread.
class BlockOrder {
public:
  /// The part of the answer that needs no search.
  struct Horizon {
    std::uint64_t floor;   ///< All stamps below this are before.
    std::uint64_t turn;    ///< Those from here on are this block's.
    std::uint64_t barrier; ///< Of which those below this are before.
    std::uint64_t sure;    ///< From here on, a stamp that has not passed is not before.

    /// Without branches, so that loops over it become vector code.
    bool has_passed(Stamp access, std::uint64_t thread) const {
      const bool is_own = (access.bits & Stamp::thread_bits) == Stamp().by(thread).bits;
      return (access.bits < floor) | ((access.bits >= turn) & ((access.bits < barrier) | is_own));
    }
  };

  BlockOrder(History& history, Releases& releases) : history_(history), releases_(releases) {}

  void begin(std::shared_ptr<const Operation> operation, Dim3 block_index);
  /// After other blocks have run.
  void resume();

  Epoch block() const { return turn_.block; }
  const Turn& turn() const { return turn_; }

  /// Shared memory keeps nothing from earlier blocks.
  Horizon horizon(bool is_shared) const {
    return {Stamp::at(is_shared ? barrier_ : floor_).bits, Stamp::at(turn_.start).bits,
            Stamp::at(barrier_).bits, has_dealings_ ? UINT64_MAX : Stamp::at(alone_since_).bits};
  }

  /// For an access that has not passed the horizon.
  bool is_before(Stamp access, std::uint32_t thread) {
    // Most often it is by another block or warp, with which this thread has had no dealings.
    if (!has_dealings_ && access.epoch() >= alone_since_)
      return false;
    return search(access, thread);
  }

  void pass_barrier();
  void pass_warp_barrier(unsigned warp, std::uint32_t lanes);
  void fence(unsigned warp, std::uint32_t lanes, Site::Release scope);
  /// What an atomic or volatile access learns, and if it writes, what it tells.
  void synchronise(std::uint32_t thread, std::uint64_t address, bool is_shared, const Site& site);

private:
  /// The time of the last fence that reaches the block, and of the last that reaches the device.
  using Fences = std::array<Epoch, 2>;

  struct ThreadState {
    Fences fences{};
    Epoch met_warp = 0;
    Releases::Knowledge knowledge = 0;
    /// What each lane of its warp did before these times comes first, as does Warp::met.
    std::array<Epoch, warp_size> lanes{};
  };

  struct Warp {
    Epoch met = 0; ///< When all its lanes last met.
    Fences fences{};
  };

  bool search(Stamp access, std::uint32_t thread);
  void publish(std::uint32_t thread, Releases::Knowledge& location, bool is_shared);

  History& history_;
  Releases& releases_;
  Turn turn_;
  Epoch floor_ = 0;
  Epoch alone_since_ =
      0; ///< All later stamps are this operation's, and of no earlier turn of this block.
  Epoch barrier_ = 0;
  bool has_dealings_ = false; ///< Other than at barriers.
  bool has_news_ = false;     ///< Since the last barrier, some thread has gained knowledge.

  // Times left over from earlier blocks are too early to matter.
  Fences fences_{};
  Fences published_{}; ///< As of the last barrier.
  Releases::Knowledge knowledge_ = 0;
  Releases::Locations shared_locations_;
  std::vector<ThreadState> threads_;
  std::array<Warp, max_block_threads / warp_size> warps_{};
};

} // namespace heddle::checker

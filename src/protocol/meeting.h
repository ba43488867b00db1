// How the threads of a block meet through shared memory, on a device whose own barriers and
// sub-groups cannot be used. The back end and the device library share this, so it includes
// nothing.
#pragma once

namespace heddle::meeting {

/// What a thread has stopped for.
enum class Wait : unsigned {
  Exited,
  Yield,
  ActiveMask, ///< Its key is its site.
  Barrier,
  BarrierCount,
  BarrierAnd,
  BarrierOr,
  Shuffle, ///< The key of these three is their mask.
  Ballot,
  SyncWarp,
};

/// What a thread is to do when all have stopped.
enum class Verdict : unsigned { Stay, Go, BlockIsDone, Deadlock };

/// The threads of one round.
struct Tally {
  unsigned alive;
  unsigned at_barrier;
  unsigned votes;
  unsigned moved;
};

/// One thread, as the others of its warp see it.
struct Notice {
  Wait wait;
  unsigned key;
  unsigned value;
};

} // namespace heddle::meeting

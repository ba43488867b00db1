#pragma once

#include "checker/operation.h"
#include "checker/shadow.h"

#include <deque>

namespace heddle::checker {

/// A stretch of time in which one block, or one copy, ran alone.
struct Turn {
  Epoch start = 0;
  Epoch block = 0; ///< The start of the block's first turn, which names it.
  Dim3 block_index;
  std::shared_ptr<const Operation> operation;
};

/// Who ran at each time. What is too old to be kept counts as ordered before everything.
class History {
public:
  Epoch now() const { return now_; }
  Epoch tick();

  /// Gives the turn with its start filled in, and its block too if that was 0.
  const Turn& begin(Turn turn);
  /// Null if it has been forgotten.
  const Turn* turn_at(Epoch epoch) const;

  /// Everything before this time is ordered before `operation`, which is about to start.
  Epoch floor_for(const std::shared_ptr<const Operation>& operation);

private:
  struct Start {
    std::uint64_t number; ///< In its stream.
    Epoch time;
  };

  Epoch now_ = 1;
  std::deque<Turn> turns_;
  std::vector<std::deque<Start>> starts_; ///< For each stream.
  mutable const Turn* found_ = nullptr;
  mutable Epoch found_end_ = 0;
};

} // namespace heddle::checker

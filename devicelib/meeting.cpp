// One round of a meeting: every thread posts, all pass a barrier, every thread decides, and all
// pass another. Rounds use two tallies in turn. `notices` is null if no warp operation needs them.

#include "../src/protocol/meeting.h"

namespace heddle::meeting {
namespace {

constexpr unsigned lanes = 32;

bool is_barrier(Wait wait) { return wait >= Wait::Barrier && wait <= Wait::BarrierOr; }

void count(unsigned& total, bool counts) {
  if (counts)
    __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
}

Verdict decide_barrier(const Tally& tally, Wait wait, unsigned& result) {
  result = wait == Wait::BarrierAnd  ? tally.votes == tally.alive
           : wait == Wait::BarrierOr ? tally.votes != 0
                                     : tally.votes;
  return tally.at_barrier == tally.alive ? Verdict::Go : Verdict::Stay;
}

Verdict decide_warp(const Notice* warp, unsigned present, const Notice& own, unsigned source,
                    unsigned& result) {
  unsigned alike = 0;
  unsigned elsewhere = 0;
  unsigned votes = 0;
#pragma nounroll
  for (unsigned lane = 0; lane < present; ++lane) {
    const bool is_alike = (warp[lane].wait == own.wait) & (warp[lane].key == own.key);
    alike |= unsigned{is_alike} << lane;
    elsewhere |= unsigned(!is_alike & (warp[lane].wait != Wait::Exited)) << lane;
    votes |= unsigned{warp[lane].value != 0} << lane;
  }
  if (own.wait == Wait::ActiveMask) {
    result = alike;
    return Verdict::Go;
  }
  alike &= own.key;
  result = own.value;
  if (own.wait == Wait::Ballot)
    result = votes & alike;
  else if (alike >> source & 1)
    result = warp[source].value;
  return elsewhere & own.key ? Verdict::Stay : Verdict::Go;
}

} // namespace

extern "C" void __heddle_meeting_clear(Tally* tally, unsigned thread) {
  if (thread == 0)
    *tally = {};
}

extern "C" void __heddle_meeting_post(Tally* tally, Notice* notices, unsigned thread, Wait wait,
                                      unsigned key, unsigned value, Verdict previous) {
  count(tally->alive, wait != Wait::Exited);
  count(tally->at_barrier, is_barrier(wait));
  count(tally->votes, is_barrier(wait) && value);
  if (notices) {
    count(tally->moved, previous == Verdict::Go);
    notices[thread] = {wait, key, value};
  }
}

extern "C" Verdict __heddle_meeting_decide(const Tally* tally, const Notice* notices,
                                           unsigned thread, unsigned threads, Wait wait,
                                           unsigned source, unsigned* result) {
  if (tally->alive == 0)
    return Verdict::BlockIsDone;
  if (notices && tally->moved == 0)
    return Verdict::Deadlock;
  if (is_barrier(wait))
    return decide_barrier(*tally, wait, *result);
  if (!notices || wait <= Wait::Yield)
    return wait == Wait::Exited ? Verdict::Stay : Verdict::Go;
  const unsigned first = thread / lanes * lanes;
  const unsigned present = threads - first < lanes ? threads - first : lanes;
  return decide_warp(notices + first, present, notices[thread], source, *result);
}

} // namespace heddle::meeting

#include "device/cpu/command.h"

#include <algorithm>
#include <span>
#include <utility>

namespace heddle::cpu {

void Pieces::reset() {
  const bool was_divided = is_divided_.load(std::memory_order_relaxed);
  for (Section& section : std::span(sections_).first(was_divided ? sections_.size() : 1)) {
    section.claimed.store(0, std::memory_order_relaxed);
    section.has_owner.store(false, std::memory_order_relaxed);
  }
  is_divided_.store(false, std::memory_order_relaxed);
  hands_taken_.store(0, std::memory_order_relaxed);
}

Share::~Share() {
  if (hand_)
    hand_->run = 0;
}

void Share::claim_in_any_order() {
  constexpr std::uint64_t shortest_section = 16;
  if (pieces_ < shortest_section * all_.sections_.size())
    return;
  all_.is_divided_.store(true, std::memory_order_relaxed);
  sections_ = all_.sections_.size();
  thread_local std::size_t home = 0;
  home %= sections_;
  for (std::size_t tried = 0; tried < sections_ && all_.sections_[home].has_owner.exchange(
                                                       true, std::memory_order_relaxed);
       ++tried)
    home = (home + 1) % sections_;
  section_ = home;
}

Share::Run Share::claim() {
  if (const Run own = take_from_hand(); own.count > 0)
    return own;
  const Run fresh = claim_fresh();
  return hold(fresh.count > 0 ? fresh : steal());
}

Share::Run Share::take_from_hand() {
  for (std::uint64_t held = hand_ ? hand_->run.load() : 0; unpack(held).count > 0;) {
    const Run run = unpack(held);
    const std::uint64_t count = std::min({bite_, longest_, run.count});
    if (hand_->run.compare_exchange_weak(held, pack({run.first + count, run.count - count})))
      return {run.first, count};
  }
  return {};
}

/// Gives the start of `run`, and keeps the rest in this thread's hand.
Share::Run Share::hold(Run run) {
  constexpr std::uint64_t bites = 8;
  if (run.count < bites || all_.hands_.size() == 1 || pieces_ >> (64 - count_bits) != 0)
    return run;
  if (!hand_) {
    const unsigned place = all_.hands_taken_++;
    if (place >= all_.hands_.size())
      return run;
    hand_ = &all_.hands_[place];
  }
  bite_ = run.count / bites;
  hand_->run = pack({run.first + bite_, run.count - bite_});
  return {run.first, bite_};
}

/// Takes the later half of some hand, whose owner goes on with the earlier.
Share::Run Share::steal() {
  const std::size_t taken = std::min<std::size_t>(all_.hands_taken_, all_.hands_.size());
  const std::size_t own = hand_ ? hand_ - all_.hands_.data() : 0;
  for (std::size_t step = 0; step < taken; ++step) {
    std::atomic<std::uint64_t>& victim = all_.hands_[(own + step) % taken].run;
    for (std::uint64_t held = victim; unpack(held).count > 0;) {
      const Run run = unpack(held);
      const std::uint64_t kept = run.count / 2;
      if (victim.compare_exchange_weak(held, pack({run.first, kept})))
        return {run.first + kept, run.count - kept};
    }
  }
  return {};
}

Share::Run Share::claim_fresh() {
  for (; sections_done_ < sections_;
       ++sections_done_, section_ = (section_ + 1) % sections_, claimed_ = 0) {
    const std::uint64_t start = start_of(section_);
    const std::uint64_t size = start_of(section_ + 1) - start;
    if (claimed_ >= size)
      continue;
    length_ = std::min(next_length(size - claimed_), longest_);
    const std::uint64_t first =
        pieces_ == 1
            ? 0
            : all_.sections_[section_].claimed.fetch_add(length_, std::memory_order_relaxed);
    claimed_ = first + length_;
    if (first < size)
      return {start + first, std::min(length_, size - first)};
  }
  return {};
}

std::uint64_t Share::next_length(std::uint64_t unclaimed) {
  // However many threads there are, the counter is wanted only every few microseconds.
  const auto threads = static_cast<std::int64_t>(all_.hands_.size());
  const std::chrono::microseconds short_run(std::max<std::int64_t>(50, 4 * threads));
  const std::chrono::microseconds long_run = 4 * short_run;
  constexpr std::uint64_t not_worth_timing = 8;

  const std::uint64_t fair_part = std::max<std::uint64_t>(unclaimed / (2 * threads), 1);
  if (fair_part <= not_worth_timing)
    return std::clamp<std::uint64_t>(2 * length_, 1, fair_part);
  const auto now = std::chrono::steady_clock::now();
  const auto took = now - std::exchange(claimed_at_, now);
  const std::uint64_t length = took < short_run / 16 ? 8 * length_
                               : took < short_run    ? 2 * length_
                               : took > long_run     ? length_ * long_run / took
                                                     : length_;
  return std::clamp<std::uint64_t>(length, 1, fair_part);
}

} // namespace heddle::cpu

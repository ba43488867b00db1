#include "device/cpu/command.h"

#include <algorithm>
#include <utility>

namespace heddle::cpu {

Share::Run Share::claim() {
  if (claimed_ >= pieces_)
    return {};
  length_ = next_length();
  const std::uint64_t first =
      pieces_ == 1 ? 0 : next_.fetch_add(length_, std::memory_order_relaxed);
  claimed_ = first + length_;
  return {first, first < pieces_ ? std::min(length_, pieces_ - first) : 0};
}

std::uint64_t Share::next_length() {
  constexpr std::chrono::microseconds short_run(50);
  constexpr std::chrono::microseconds long_run(200);
  constexpr std::uint64_t not_worth_timing = 8;

  const std::uint64_t fair_part = std::max<std::uint64_t>((pieces_ - claimed_) / (2 * threads_), 1);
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

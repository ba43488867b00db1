#include "checker/history.h"

#include "support/log.h"

#include <algorithm>

namespace heddle::checker {

constexpr std::size_t most_turns = 1 << 18;

Epoch History::tick() {
  if (now_ < Stamp::last_epoch)
    return ++now_;
  log_once("the checker's clock has run out, and no more races can be found");
  return now_;
}

const Turn& History::begin(Turn turn) {
  if (turns_.size() == most_turns) {
    turns_.pop_front();
    found_ = nullptr;
  }
  turn.start = tick();
  turn.block = turn.block != 0 ? turn.block : turn.start;
  return turns_.emplace_back(std::move(turn));
}

const Turn* History::turn_at(Epoch epoch) const {
  if (found_ && epoch >= found_->start && epoch < found_end_)
    return found_;
  const auto after = std::ranges::upper_bound(turns_, epoch, {}, &Turn::start);
  if (after == turns_.begin() || now_ == Stamp::last_epoch)
    return nullptr;
  found_end_ = after == turns_.end() ? now_ + 1 : after->start;
  return found_ = &*std::prev(after);
}

Epoch History::floor_for(const std::shared_ptr<const Operation>& operation) {
  starts_.resize(std::max(starts_.size(), operation->stream + 1));
  std::deque<Start>& own = starts_[operation->stream];
  if (const std::uint64_t number = operation->clock[operation->stream];
      own.empty() || own.back().number != number)
    own.push_back({number, now_ + 1});
  if (own.size() > most_turns)
    own.pop_front();

  Epoch floor = own.back().time;
  for (std::size_t stream = 0; stream < starts_.size(); ++stream)
    if (const auto unordered =
            std::ranges::upper_bound(starts_[stream], operation->clock[stream], {}, &Start::number);
        unordered != starts_[stream].end())
      floor = std::min(floor, unordered->time);
  return floor;
}

} // namespace heddle::checker

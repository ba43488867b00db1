#include "checker/operation.h"

namespace heddle::checker {

void Clock::tick(std::size_t stream) {
  counts_.resize(std::max(counts_.size(), stream + 1));
  ++counts_[stream];
}

void Clock::join(const Clock& other) {
  counts_.resize(std::max(counts_.size(), other.counts_.size()));
  for (std::size_t stream = 0; stream < counts_.size(); ++stream)
    counts_[stream] = std::max(counts_[stream], other[stream]);
}

void StreamOrder::add_independent(Key stream) {
  const std::scoped_lock lock(mutex_);
  only_independent_ = only_independent_ ? nullptr : stream;
}

std::shared_ptr<const Operation> StreamOrder::submit(Key stream, Operation operation) {
  operation.submitted_at = HostStack::capture();
  const std::scoped_lock lock(mutex_);
  auto& [number, clock] = line(stream);
  clock.join(host_);
  clock.tick(number);
  operation.stream = number;
  operation.clock = clock;
  operation.runs_alone = only_independent_ == stream;
  return std::make_shared<Operation>(std::move(operation));
}

Clock StreamOrder::end_of(Key stream) {
  const std::scoped_lock lock(mutex_);
  return line(stream).clock;
}

void StreamOrder::make_wait(Key stream, const Clock& clock) {
  const std::scoped_lock lock(mutex_);
  line(stream).clock.join(clock);
}

void StreamOrder::learn(const Clock& clock) {
  const std::scoped_lock lock(mutex_);
  host_.join(clock);
}

} // namespace heddle::checker

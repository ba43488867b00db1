#include "device/cpu/queue.h"

namespace heddle::cpu {

bool Marker::is_reached() const { return !queue || queue->completed() >= position; }

Marker Queue::room_for(std::size_t footprint) {
  // Twice the footprint, since the end of the ring may have to be skipped.
  const std::uint64_t end = submitted_.load(std::memory_order_relaxed) + 2 * footprint;
  if (end > known_completed_ + ring_bytes)
    known_completed_ = completed_;
  if (end <= known_completed_ + ring_bytes)
    return {};
  // Asking for plenty saves waiting again at the very next command.
  return {this, std::min<std::uint64_t>(end - ring_bytes / 2, submitted_)};
}

std::byte* Queue::reserve(std::size_t footprint) {
  const std::uint64_t position = submitted_.load(std::memory_order_relaxed);
  const std::size_t before_wrap = ring_bytes - position % ring_bytes;
  if (footprint <= before_wrap)
    return at(position);
  publish(*new (at(position)) Command, before_wrap);
  return at(0);
}

void Queue::publish(Command& command, std::size_t footprint) {
  command.footprint_ = footprint;
  submitted_ += footprint;
}

bool Queue::claim() {
  std::uint32_t nobody = 0;
  return crew_.compare_exchange_strong(nobody, one_thread);
}

Command& Queue::current() const {
  return *std::launder(reinterpret_cast<Command*>(at(completed_.load(std::memory_order_relaxed))));
}

Command* Queue::next_command(std::uint64_t limit) {
  const std::uint64_t position = completed_.load(std::memory_order_relaxed);
  if (position == known_submitted_)
    known_submitted_ = submitted_;
  if (position == known_submitted_ || position >= limit)
    return nullptr;
  const Marker prerequisite = current().prerequisite();
  const bool can_start = prerequisite.is_reached();
  if (prerequisite.queue) {
    obstacle_position_ = prerequisite.position;
    obstacle_queue_ = can_start ? nullptr : prerequisite.queue;
  }
  return can_start ? &current() : nullptr;
}

void Queue::start(bool shared) {
  pieces_.reset();
  if (shared)
    crew_ = one_thread | open_flag;
}

bool Queue::join() {
  for (std::uint32_t crew = crew_; crew & open_flag;)
    if (crew_.compare_exchange_weak(crew, crew + one_thread))
      return true;
  return false;
}

std::uint64_t Queue::unclaimed_pieces() const {
  return current().pieces() - std::min(pieces_.claimed(), current().pieces());
}

void Queue::run_share() {
  Share share(pieces_, current().pieces());
  current().run(share);
}

bool Queue::leave(bool exhausted) {
  for (std::uint32_t crew = crew_;;) {
    // The thread that opened the command leaves only when it is exhausted, so the last to leave
    // never leaves pieces behind.
    const bool last = crew < 2 * one_thread;
    const std::uint32_t rest = (crew - one_thread) & ~(exhausted ? open_flag : 0);
    if (crew_.compare_exchange_weak(crew, last ? one_thread : rest))
      return last;
  }
}

void Queue::retire() {
  const std::uint32_t footprint = current().footprint_;
  current().~Command();
  completed_ += footprint;
}

} // namespace heddle::cpu

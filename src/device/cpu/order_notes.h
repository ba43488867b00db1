#pragma once

#include "checker/checker.h"
#include "device/cpu/queue.h"

namespace heddle::cpu {

/// Tells the checker what order a program asks for. It does nothing unless memory is tracked.
class OrderNotes {
public:
  explicit OrderNotes(checker::StreamOrder* order) : order_(order) {}

  void add_independent(const Queue& queue) const {
    if (order_)
      order_->add_independent(&queue);
  }
  checker::Clock end_of(const Queue& queue) const {
    return order_ ? order_->end_of(&queue) : checker::Clock();
  }
  void make_wait(const Queue& queue, const checker::Clock& clock) const {
    if (order_)
      order_->make_wait(&queue, clock);
  }
  void learn(const checker::Clock& clock) const {
    if (order_)
      order_->learn(clock);
  }

private:
  checker::StreamOrder* order_;
};

} // namespace heddle::cpu

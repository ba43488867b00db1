#include "checker/releases.h"

#include "protocol/dim3.h"

#include <algorithm>

namespace heddle::checker {

Releases::Knowledge Releases::add(const Promise& promise, Knowledge first, Knowledge second) {
  constexpr std::size_t most_nodes = 1 << 20;
  if (const Node* latest = find(first); latest && promise.block != 0 &&
                                        latest->promise == promise &&
                                        (second == first || second == latest->parents[1]))
    return first;

  Epoch reach = std::max({promise.by_thread, promise.by_warp, promise.by_block});
  for (const Knowledge parent : {first, second})
    if (const Node* node = find(parent))
      reach = std::max(reach, node->reach);
  nodes_.push_back({promise, {first, second}, reach});
  if (nodes_.size() > most_nodes) {
    forgotten_ = std::max(forgotten_, nodes_.front().reach);
    nodes_.pop_front();
    ++oldest_;
  }
  return oldest_ + nodes_.size() - 1;
}

Releases::Knowledge Releases::join(Knowledge first, Knowledge second) {
  const auto [older, newer] = std::minmax(first, second);
  if (older == 0 || older == newer)
    return newer;
  if (const Node* node = find(newer); node && std::ranges::count(node->parents, older) > 0)
    return newer;
  return add({}, older, newer);
}

bool Releases::covers(Knowledge knowledge, Epoch asker, Stamp access, Epoch block) {
  constexpr unsigned longest_search = 1 << 12;
  const Epoch time = access.epoch();
  if (knowledge == 0 || time < forgotten_)
    return knowledge != 0;

  ++visits_;
  pending_.assign(1, knowledge);
  for (unsigned steps = 0; !pending_.empty();) {
    Node* node = find(pending_.back());
    pending_.pop_back();
    if (!node || node->reach <= time || std::exchange(node->visit, visits_) == visits_)
      continue;
    const Promise& promise = node->promise;
    const bool holds =
        promise.block == block && (!promise.is_for_own_block || asker == block) &&
        (time < promise.by_block ||
         (time < promise.by_warp && promise.thread / warp_size == access.thread() / warp_size) ||
         (time < promise.by_thread && promise.thread == access.thread()));
    if (holds || ++steps == longest_search)
      return true;
    pending_.insert(pending_.end(), node->parents.begin(), node->parents.end());
  }
  return false;
}

} // namespace heddle::checker

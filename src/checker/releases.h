#pragma once

#include "checker/shadow.h"

#include <deque>
#include <unordered_map>

namespace heddle::checker {

/// What threads have learnt of each other through fences and atomics. Vector clocks would need an
/// entry for each of millions of threads, so this keeps a graph and searches it, newest first.
class Releases {
public:
  /// A node, and so all that it leads to. 0 is nothing.
  using Knowledge = std::uint64_t;

  /// A thread's word that accesses before certain times are visible.
  struct Promise {
    Epoch block = 0; ///< As in Turn.
    std::uint32_t thread = 0;
    bool is_for_own_block = false;
    Epoch by_thread = 0;
    Epoch by_warp = 0;
    Epoch by_block = 0;

    bool operator==(const Promise&) const = default;
  };

  Knowledge add(const Promise& promise, Knowledge first, Knowledge second);
  Knowledge join(Knowledge first, Knowledge second);

  /// Whether a thread of block `asker` that knows this much comes after an access by `block`. When
  /// that would take too long to tell, it is taken to.
  bool covers(Knowledge knowledge, Epoch asker, Stamp access, Epoch block);

  /// Whoever reads one of these addresses with an atomic learns that much.
  using Locations = std::unordered_map<std::uint64_t, Knowledge>;
  Locations global;

private:
  struct Node {
    Promise promise;
    std::array<Knowledge, 2> parents;
    Epoch reach; ///< Nothing at this time or later is covered.
    std::uint64_t visit = 0;
  };

  Node* find(Knowledge knowledge) {
    return knowledge >= oldest_ ? &nodes_[knowledge - oldest_] : nullptr;
  }

  std::deque<Node> nodes_;
  Knowledge oldest_ = 1;
  Epoch forgotten_ = 0;
  std::uint64_t visits_ = 0;
  std::vector<Knowledge> pending_;
};

} // namespace heddle::checker

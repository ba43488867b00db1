// Turning graphs into launches.
#pragma once

#include "array/graph/node.h"

namespace heddle::arrays {

/// Queues the work that stores these nodes, which are of one engine.
void evaluate(std::span<Node* const> roots);
inline void evaluate(Node& root) { evaluate(std::array{&root}); }

/// A line for each kernel that `evaluate` would launch.
std::vector<std::string> describe_evaluation(std::span<Node* const> roots);

} // namespace heddle::arrays

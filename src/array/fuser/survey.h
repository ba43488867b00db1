#pragma once

#include "array/graph/node.h"

namespace heddle::arrays {

using Nodes = boost::container::small_vector<Node*, 32>;

/// Walks the unevaluated graph below some roots, merges its common subexpressions, and fills in
/// each node's Visit. Gives the nodes, each after its operands.
///
/// Constants count as equal when their users are compared, but are not merged themselves, so that
/// two scalars that happen to agree seldom make a kernel of their own.
Nodes survey(std::span<Node* const> roots);

} // namespace heddle::arrays

#include "array/fuser/survey.h"

#include "array/engine.h"

#include <ranges>

namespace heddle::arrays {
namespace {

bool is_alike(const Node& left, const Node& right) {
  return left.type == right.type && left.recipe == right.recipe && left.shape == right.shape;
}

bool is_equal(const Node& left, const Node& right) {
  const auto is_same = [](const NodePointer& one, const NodePointer& other) {
    return one == other || (one && other && one->as<recipe::Constant>() && is_alike(*one, *other));
  };
  return is_alike(left, right) && std::ranges::equal(left.operands, right.operands, is_same);
}

float own_cost(const Node& node) {
  const auto* apply = node.as<recipe::Apply>();
  if (!apply)
    return node.as<recipe::Search>() ? 64 : 0;
  using enum Operation;
  const Operation operation = apply->operation;
  if (is_transcendental(operation) || operation == Power || operation == Random)
    return 16;
  return operation == Sqrt || (operation >= Divide && operation <= Remainder) ? 6 : 1;
}

class Surveyor {
public:
  explicit Surveyor(std::uint64_t walk) : walk_(walk) {}

  /// This can free a twin, and the constants that only it held.
  void merge_below(Node& node) {
    if (node.visit.walk == walk_)
      return;
    node.visit = {.walk = walk_};
    for (NodePointer& source : node.sources()) {
      merge_below(*source);
      if (source->visit.twin)
        source = source->visit.twin->shared_from_this();
    }
    node.visit.twin = find_twin(node);
  }

  void enlist(Node& node) {
    if (std::exchange(node.visit.is_listed, true))
      return;
    for (const NodePointer& source : node.sources()) {
      enlist(*source);
      ++source->visit.references;
    }
    order.push_back(&node);
    if (node.is_barrier())
      return;
    node.visit.cost = own_cost(node);
    node.visit.has_reduction = node.as<recipe::Reduce>();
    for (const NodePointer& source : node.sources()) {
      node.visit.cost += source->visit.cost;
      node.visit.has_reduction |= source->visit.has_reduction;
    }
  }

  Nodes order;

private:
  /// Equal nodes share their first operand that is not a constant, which keeps a list of them.
  Node* find_twin(Node& node) {
    if (node.is_stored() || node.as<recipe::Constant>())
      return nullptr;
    Node** users = &first_without_operands_;
    for (const NodePointer& source : node.sources() | std::views::reverse)
      if (!source->as<recipe::Constant>())
        users = &source->visit.first_user;
    for (Node* other = *users; other; other = other->visit.next_user)
      if (is_equal(node, *other))
        return other;
    node.visit.next_user = std::exchange(*users, &node);
    return nullptr;
  }

  std::uint64_t walk_;
  Node* first_without_operands_ = nullptr;
};

} // namespace

Nodes survey(std::span<Node* const> roots) {
  Surveyor surveyor(++roots.front()->engine.walks);
  for (Node* root : roots) {
    surveyor.merge_below(*root);
    root->visit.twin = nullptr;
    root->visit.is_root = true;
    surveyor.enlist(*root);
  }
  for (Node* node : surveyor.order | std::views::reverse) {
    Visit& visit = node->visit;
    visit.survives |= node->weak_from_this().use_count() > visit.references;
    if (visit.survives && !visit.is_root)
      for (const NodePointer& source : node->sources())
        source->visit.survives = true;
  }
  return std::move(surveyor.order);
}

} // namespace heddle::arrays

#include "array/fuser/lower.h"

#include "array/engine.h"

namespace heddle::arrays {
namespace {

using fusion::grid_loop;
using fusion::none;
using fusion::Step;
using Use = Sketch::Form::Use;

/// Below this many elements, a kernel costs more than any work that it might save.
constexpr Index much_work = 1 << 16;

/// The shape of the grid of threads that makes a node.
const Extents& domain_of(const Node& root) {
  return root.as<recipe::Scan>()      ? root.operands[1]->shape
         : root.as<recipe::Scatter>() ? root.operands[0]->shape
                                      : root.shape;
}

/// One attempt. Each method gives the step that has its result, or none if the attempt has failed.
/// A *map* is the links from the kernel's variables to a node's axes.
class Lowering {
public:
  /// The domain's variables from `row_start` on are a loop within each thread or warp.
  Lowering(Sketch& sketch, const Engine& engine, Id row_start)
      : sketch_(sketch), engine_(engine), row_start_(row_start) {}

  bool run(std::span<Node* const> roots) {
    sketch_.clear();
    sketch_.plan.loops.emplace_back();
    store_loop_ = row_start_ == none ? grid_loop : add_loop(grid_loop);
    for (const Index extent : domain_of(*roots.front()))
      if (extent != 1)
        sketch_.variables.push_back(
            {extent, sketch_.variables.size() < row_start_ ? grid_loop : store_loop_});
    // A scan has a loop of its own, and the windows of a partial reduction end by the grid's axes.
    may_have_rows_ =
        row_start_ == none && std::ranges::none_of(roots, [](const Node* root) {
          return root->as<recipe::Scan>() || (root->is_barrier() && root->as<recipe::Reduce>());
        });

    // Stores come last, since one may overwrite what the others read.
    PerAxis<Store> stores;
    for (Node* root : roots)
      if (stores.push_back(lower_root(*root)); failed())
        return false;
    for (Store& store : stores)
      add_access(store.step, Use::Write, store.root, std::move(store.strides));
    return true;
  }

  Node* needed = nullptr;
  Id wanted_row_start = none;

private:
  struct Store {
    Node* root;
    Step step;
    Strides strides;
  };

  struct Reading {
    Id map;
    Id step;
    Id earlier;
  };

  bool failed() const { return needed || wanted_row_start != none; }
  Id need(Node& node) {
    needed = &node;
    return none;
  }

  // Loops, maps and steps.

  Id add_loop(Id parent) {
    sketch_.plan.loops.push_back({parent});
    return sketch_.plan.loops.size() - 1;
  }

  Id intern(Links map) {
    if (const auto found = std::ranges::find(maps_, map); found != maps_.end())
      return found - maps_.begin();
    maps_.push_back(std::move(map));
    return maps_.size() - 1;
  }

  /// The innermost loop whose variables a map uses.
  Id loop_of(Id map) const {
    Id loop = grid_loop;
    for (const Link& link : maps_[map])
      if (link.from != Link::origin)
        loop = std::max(loop, sketch_.variables[link.from].loop);
    return loop;
  }

  Index iterations(Id loop) const {
    Index count = 1;
    for (const Sketch::Variable& variable : sketch_.variables)
      count *= sketch_.plan.is_within(loop, variable.loop) ? variable.extent : 1;
    return count;
  }

  Strides strides_at(Id map, const Extents& steps) const {
    return strides_through(maps_[map], sketch_.variables.size(), steps);
  }

  Id add_step(Step step) {
    if (failed())
      return none;
    std::vector<Step>& steps = sketch_.plan.steps;
    if (step.kind != Step::Kind::Reduce)
      for (const Id operand : step.operands)
        if (operand != none) {
          const Step& source = steps[operand];
          step.loop = std::max(step.loop, source.kind == Step::Kind::Reduce
                                              ? sketch_.plan.loops[source.loop].parent
                                              : source.loop);
        }
    steps.push_back(step);
    return steps.size() - 1;
  }

  Id add_form(Use use, Id step, Node* node, Strides strides) {
    const Id argument = sketch_.add_argument(strides.origin);
    sketch_.forms.push_back({use, argument, step, node, std::move(strides)});
    return argument;
  }

  Id add_access(Step step, Use use, Node* node, Strides strides) {
    step.argument = add_form(use, sketch_.plan.steps.size(), node, std::move(strides));
    return add_step(step);
  }

  Id add_constant(Dtype type, Element value) {
    const Id argument = sketch_.add_argument(value[0]);
    if (is_complex(type))
      sketch_.add_argument(value[1]);
    return add_step({.kind = Step::Kind::Constant, .type = type, .argument = argument});
  }

  Id add_position(Id map, const Extents& steps) {
    return add_access({.kind = Step::Kind::Position, .type = int64, .loop = loop_of(map)},
                      Use::Value, nullptr, strides_at(map, steps));
  }

  /// Gives `loop` a variable for each axis of a window, and gives the map to its elements from that
  /// to the windows.
  Id enter_window(Id map, const Extents& shape, const Extents& window, Id loop) {
    Links links = maps_[map];
    for (Link& link : links)
      link.step *= window[link.to];
    for (int axis = 0; axis < rank_of(shape); ++axis) {
      if (window[axis] == 1)
        continue;
      Sketch::Variable variable{window[axis], loop};
      if (window[axis] < shape[axis]) {
        Extents steps(shape.size());
        steps[axis] = -window[axis];
        Strides rest = strides_at(map, steps);
        rest.origin += shape[axis];
        variable.limit = sketch_.forms.size();
        add_form(Use::Value, none, nullptr, std::move(rest));
      }
      links.push_back({axis, static_cast<int>(sketch_.variables.size()), 1});
      sketch_.variables.push_back(variable);
    }
    normalise(links);
    return intern(std::move(links));
  }

  // Nodes.

  Store lower_root(Node& root) {
    Links links;
    for (int axis = 0; const Index extent : domain_of(root)) {
      if (extent != 1)
        links.push_back({axis, static_cast<int>(links.size()), 1});
      ++axis;
    }
    Id map = intern(std::move(links));
    Step step{.kind = Step::Kind::Store, .type = root.type, .loop = store_loop_};
    Strides target{0, dense_strides(root.shape)};
    if (const auto* scan = root.as<recipe::Scan>()) {
      step = {Step::Kind::Scan, scan->operation, root.type, add_loop(grid_loop)};
      step.operands[1] = read(*root.operands[1], map);
      map = enter_window(map, root.shape, scan->window, step.loop);
      step.operands[0] = read(*root.operands[0], map);
    } else if (root.as<recipe::Scatter>() || root.as<recipe::Copy>()) {
      step.operands = read_operands(root, map);
      if (const auto* scatter = root.as<recipe::Scatter>())
        target = scatter->strides;
    } else {
      step.operands[0] = root.is_barrier() ? compute(root, map) : read(root, map);
    }
    Strides strides = strides_at(map, target.steps);
    strides.origin += target.origin;
    return {&root, step, std::move(strides)};
  }

  std::array<Id, 3> read_operands(Node& node, Id map) {
    std::array<Id, 3> steps{none, none, none};
    std::ranges::transform(node.sources(), steps.begin(),
                           [&](const NodePointer& source) { return read(*source, map); });
    return steps;
  }

  /// A row's element is computed again in each of a few loops, but not for each point of a stencil.
  Id read(Node& node, Id map) {
    if (failed())
      return none;
    if (node.as<recipe::Constant>())
      map = none;
    int readings = 0;
    for (Id use = node.visit.last_use; use != none; use = readings_[use].earlier, ++readings)
      if (readings_[use].map == map)
        return readings_[use].step;
    if (node.is_barrier() ||
        (node.is_computed() && readings >= (node.as<recipe::Reduce>() ? 1 : 3)))
      return need(node);
    const Id step = compute(node, map);
    readings_.push_back({map, step, std::exchange(node.visit.last_use, readings_.size())});
    return step;
  }

  Id compute(Node& node, Id map) {
    if (const auto* apply = node.as<recipe::Apply>())
      return add_step(
          {.operation = apply->operation, .type = node.type, .operands = read_operands(node, map)});
    if (node.is_stored())
      return add_access({.kind = Step::Kind::Load, .type = node.type, .loop = loop_of(map)},
                        Use::Read, &node, strides_at(map, dense_strides(node.shape)));
    if (const auto* constant = node.as<recipe::Constant>())
      return add_constant(node.type, constant->value);
    if (node.as<recipe::Positions>())
      return add_position(map, dense_strides(node.shape));
    if (const auto* view = node.as<recipe::View>())
      return read_through(*node.operands[0], intern(compose(maps_[map], view->links)));
    if (const auto* reduce = node.as<recipe::Reduce>())
      return compute_reduction(node, *reduce, map);
    return compute_look_up(node, map);
  }

  Id compute_look_up(Node& node, Id map) {
    Node& table = *node.operands[0];
    if (!table.is_stored())
      return need(table);
    Step step{.kind = Step::Kind::Load, .type = node.type};
    step.operands[0] = read(*node.operands[1], map);
    if (node.as<recipe::Search>()) {
      step.kind = Step::Kind::Search;
      step.operands[1] = add_constant(int64, {static_cast<std::uint64_t>(table.size)});
    }
    return add_access(step, Use::Read, &table, {});
  }

  Id compute_reduction(Node& node, const recipe::Reduce& reduce, Id map) {
    Node& source = *node.operands[0];
    const Id parent = loop_of(map);
    // Within another loop, it would leave most of the device idle.
    if (parent != grid_loop && source.size > much_work &&
        iterations(grid_loop) < 32 * engine_.properties().processors)
      return need(node);
    Step step{Step::Kind::Reduce, reduce.operation, node.type, add_loop(parent)};
    const Id inner = enter_window(map, source.shape, reduce.window, step.loop);
    step.operands[0] = read(source, inner);
    if (gives_position(reduce.operation)) {
      Extents steps(source.shape.size());
      std::ranges::transform(reduce.window, steps.begin(), [](Index extent) { return extent > 1; });
      step.operands[1] = add_position(inner, steps);
    }
    return add_step(step);
  }

  /// A broadcast repeats its source for each index that the source does not depend on, unless those
  /// can be made a loop further in.
  Id read_through(Node& source, Id map) {
    const Visit& visit = source.visit;
    if (!visit.has_reduction && visit.cost < 12)
      return read(source, map);
    const Id loop = loop_of(map);
    Index repeats = 1;
    Id first_unused = none;
    bool ends_domain = true;
    for (const Id variable : ids_of(sketch_.variables)) {
      if (std::ranges::count(maps_[map], variable, &Link::from) > 0) {
        ends_domain &= first_unused == none;
      } else if (sketch_.plan.is_within(loop, sketch_.variables[variable].loop)) {
        repeats *= sketch_.variables[variable].extent;
        first_unused = std::min(first_unused, variable);
      }
    }
    if (!visit.has_reduction)
      return repeats >= 4 && iterations(loop) > std::max(much_work, source.size)
                 ? need(source)
                 : read(source, map);
    if (repeats == 1)
      return read(source, map);
    if (!may_have_rows_ || loop != grid_loop || !ends_domain ||
        repeats > engine_.longest_row(iterations(loop) / repeats))
      return need(source);
    wanted_row_start = first_unused;
    return none;
  }

  Sketch& sketch_;
  const Engine& engine_;
  const Id row_start_;
  Id store_loop_ = grid_loop;
  bool may_have_rows_ = false;
  boost::container::small_vector<Links, 8> maps_;
  boost::container::small_vector<Reading, 32> readings_;
};

} // namespace

Node* lower(std::span<Node* const> roots, const Nodes& surveyed, Sketch& sketch) {
  const Engine& engine = roots.front()->engine;
  Lowering plain(sketch, engine, none);
  if (plain.run(roots) || plain.needed)
    return plain.needed;
  for (Node* node : surveyed)
    node->visit.last_use = none;
  Lowering by_rows(sketch, engine, plain.wanted_row_start);
  by_rows.run(roots);
  return by_rows.needed;
}

} // namespace heddle::arrays

#include "array/fuser/evaluate.h"

#include "array/engine.h"
#include "array/fuser/arrange.h"
#include "array/fuser/lower.h"
#include "runtime/per_thread.h"

#include <map>
#include <ranges>
#include <set>

namespace heddle::arrays {
namespace {

using Form = Sketch::Form;

bool can_share_kernel(const Node& left, const Node& right) {
  const auto has_own_domain = [](const Node& node) {
    return node.as<recipe::Scan>() || node.as<recipe::Scatter>();
  };
  constexpr auto long_axes = std::views::filter([](Index extent) { return extent != 1; });
  return !has_own_domain(left) && !has_own_domain(right) &&
         std::ranges::equal(left.shape | long_axes, right.shape | long_axes);
}

std::string describe(const Sketch& sketch) {
  const auto is_read = [](const Form& form) { return form.use == Form::Use::Read; };
  std::vector<std::string> outputs;
  std::set<const Node*> inputs;
  for (const Form& form : sketch.forms)
    if (is_read(form))
      inputs.insert(form.node);
    else if (form.use == Form::Use::Write)
      outputs.push_back(name_of(form.node->type) + text_of(form.node->shape));
  return fmt::format("{}; reads {}, writes {}; {} blocks of {} x {}", sketch.plan.title(),
                     inputs.size(), fmt::join(outputs, " and "), sketch.blocks, sketch.plan.block_y,
                     sketch.plan.block_x);
}

class Evaluation {
public:
  /// With `descriptions`, it only says what it would do.
  explicit Evaluation(Engine& engine, std::vector<std::string>* descriptions = nullptr)
      : engine_(engine), number_(++engine.evaluations), descriptions_(descriptions) {}

  /// Nodes of one shape share a kernel, in the place of the first of them.
  void store(std::span<Node* const> nodes) {
    if (nodes.size() == 1)
      return store_together({nodes.front()});
    constexpr std::size_t most_outputs = 16;
    std::vector<NodePointer> waiting;
    for (Node* node : survey(nodes))
      if (node->visit.is_root)
        waiting.push_back(node->shared_from_this());
    for (auto first = waiting.begin(); first != waiting.end(); ++first) {
      Nodes group{first->get()};
      for (const NodePointer& other : std::span(first + 1, waiting.end()))
        if (group.size() < most_outputs && !other->is_stored() && can_share_kernel(**first, *other))
          group.push_back(other.get());
      if (!(*first)->is_stored())
        store_together(std::move(group));
    }
  }

private:
  void store_together(Nodes roots) {
    for (drop_stored(roots); !roots.empty(); drop_stored(roots)) {
      const Nodes surveyed = survey(std::span(roots.data(), roots.size()));
      if (const Nodes again = computed_before(roots, surveyed); !again.empty())
        store(std::span(again.data(), again.size()));
      else if (Node* needed = plan(roots, surveyed))
        store_together({needed});
      else
        launch(surveyed);
    }
  }

  static void drop_stored(Nodes& nodes) {
    nodes.erase(std::ranges::remove_if(nodes, &Node::is_stored).begin(), nodes.end());
  }

  /// The highest nodes that an earlier evaluation computed and did not keep. A loop that looks at a
  /// result in each round would otherwise start from the beginning each time.
  Nodes computed_before(const Nodes& roots, const Nodes& surveyed) const {
    constexpr Index small_size = 1 << 22;
    const auto is_repeated = [&](const Node* node) {
      return node->computed_in != 0 && node->computed_in != number_ && node->is_computed() &&
             node->size <= std::max(small_size, node->burden.largest_source);
    };
    Nodes found;
    if (std::ranges::none_of(surveyed, is_repeated) || std::ranges::any_of(roots, is_repeated))
      return found;
    for (Nodes reached = roots; Node* node : surveyed | std::views::reverse) {
      if (std::ranges::count(reached, node) == 0)
        continue;
      if (is_repeated(node))
        found.push_back(node);
      else
        for (const NodePointer& source : node->sources())
          reached.push_back(source.get());
    }
    return found;
  }

  /// Gives a node that must be stored first, or else leaves a whole sketch.
  Node* plan(const Nodes& roots, const Nodes& surveyed) {
    if (Node* needed = lower(std::span(roots.data(), roots.size()), surveyed, sketch_))
      return needed;
    arrange(sketch_, engine_.properties());
    if (8 * sketch_.arguments.size() <= engine_.properties().max_argument_bytes)
      return nullptr;
    if (roots.size() > 1)
      return roots.front();
    for (Node* node : std::span(surveyed.data(), surveyed.size()).subspan(surveyed.size() / 2))
      if (node->is_computed() && !node->visit.is_root)
        return node;
    return nullptr;
  }

  /// An input that nothing will need again, and that each thread reads only where it writes.
  Node* dead_input_for(const Form& output) const {
    if (std::ranges::count(sketch_.plan.steps, fusion::Step::Kind::Reduce, &fusion::Step::kind) >
            0 ||
        output.node->as<recipe::Scatter>())
      return nullptr;
    const auto is_in_step = [&](const Form& form) {
      return form.strides.origin == output.strides.origin &&
             std::ranges::all_of(ids_of(sketch_.variables),
                                 [&](Id each) { return form.stride(each) == output.stride(each); });
    };
    for (const Form& form : sketch_.forms) {
      Node* input = form.node;
      if (form.use == Form::Use::Read && !input->visit.survives && input->memory.is_writable() &&
          input->size == output.node->size && input->bytes() == output.node->bytes() &&
          std::ranges::all_of(sketch_.forms, [&](const Form& other) {
            return other.node != input || is_in_step(other);
          }))
        return input;
    }
    return nullptr;
  }

  /// Where a kernel puts one root. Nothing changes hands until the launch has succeeded.
  struct Output {
    Node* root;
    Node* dead_input = nullptr;
    Memory memory{};
  };

  std::byte* place(Output& output, const Form& form) {
    if (const auto* scatter = output.root->as<recipe::Scatter>(); scatter && scatter->target)
      return scatter->target;
    if (output.dead_input = dead_input_for(form); output.dead_input) {
      output.dead_input->visit.survives = true; // No other output may take it.
      return output.dead_input->memory.start();
    }
    output.memory = engine_.allocate(output.root->bytes());
    return output.memory.start();
  }

  void launch(const Nodes& surveyed) {
    PerAxis<Output> outputs;
    for (const Form& form : sketch_.forms) {
      if (form.use == Form::Use::Write)
        outputs.push_back({form.node});
      if (descriptions_ || form.use == Form::Use::Value)
        continue;
      const std::byte* start =
          form.use == Form::Use::Read ? form.node->memory.start() : place(outputs.back(), form);
      sketch_.arguments[form.argument] = std::bit_cast<std::uint64_t>(
          start + form.strides.origin * Index(itemsize(form.node->type)));
    }
    if (descriptions_)
      descriptions_->push_back(describe(sketch_));
    else
      engine_.launch(sketch_.plan, sketch_.arguments, sketch_.blocks);

    for (Node* node : surveyed)
      node->computed_in = node->computed_in != 0 ? node->computed_in : number_;
    for (Output& output : outputs)
      if (output.dead_input)
        output.memory = std::move(output.dead_input->memory);

    for (Output& output : outputs)
      output.root->store(std::move(output.memory));
  }

  Engine& engine_;
  const std::uint64_t number_;
  std::vector<std::string>* descriptions_;
  Sketch& sketch_ = PerThread<Sketch>::get();
};

/// Copies a graph, down to its stored nodes.
class Replica {
public:
  NodePointer of(Node& node) {
    if (node.is_stored())
      return node.shared_from_this();
    NodePointer& copy = copies_[&node];
    if (!copy) {
      copy = std::make_shared<Node>(node.engine, node.type, node.shape);
      copy->recipe = node.recipe;
      copy->burden = node.burden;
      copy->computed_in = node.computed_in;
      std::ranges::transform(node.sources(), copy->operands.begin(),
                             [&](const NodePointer& source) { return of(*source); });
    }
    return copy;
  }

private:
  std::map<const Node*, NodePointer> copies_;
};

} // namespace

void evaluate(std::span<Node* const> roots) {
  Engine& engine = roots.front()->engine;
  const std::scoped_lock lock(engine.mutex);
  if (!std::ranges::all_of(roots, &Node::is_stored))
    Evaluation(engine).store(roots);
}

std::vector<std::string> describe_evaluation(std::span<Node* const> roots) {
  Engine& engine = roots.front()->engine;
  const std::scoped_lock lock(engine.mutex);
  Replica replica;
  std::vector<Node*> copies;
  for (Node* root : roots)
    copies.push_back(replica.of(*root).get());
  std::vector<std::string> descriptions;
  Evaluation(engine, &descriptions).store(copies);
  return descriptions;
}

} // namespace heddle::arrays

#include "api/sycl/graph.h"

#include "api/sycl/builder.h"
#include "api/sycl/kernel.h"

#include <fstream>

namespace sycl {
namespace detail {
namespace {

using ext::oneapi::experimental::node;

bool has_edge(const std::shared_ptr<Command>& earlier, const Command& later) {
  return std::ranges::count(later.earlier, earlier) > 0;
}

Commands leaves_among(const Commands& nodes) {
  std::set<std::shared_ptr<Command>> followed;
  for (const std::shared_ptr<Command>& each : nodes)
    followed.insert(each->earlier.begin(), each->earlier.end());
  Commands leaves = nodes;
  std::erase_if(leaves, [&](const auto& each) { return followed.contains(each); });
  return leaves;
}

/// The `ends` and all that they follow, each after its own predecessors.
Commands in_order(const Commands& ends) {
  Commands order;
  std::set<const Command*> seen;
  std::vector<std::pair<std::shared_ptr<Command>, size_t>> path; // With the next edge of each.
  for (const std::shared_ptr<Command>& end : ends) {
    if (seen.insert(end.get()).second)
      path.emplace_back(end, 0);
    while (!path.empty()) {
      auto& [current, edge] = path.back();
      if (edge == current->earlier.size()) {
        order.push_back(std::move(current));
        path.pop_back();
      } else if (std::shared_ptr<Command> next = current->earlier[edge++];
                 seen.insert(next.get()).second) {
        path.emplace_back(std::move(next), 0);
      }
    }
  }
  return order;
}

void follow_trail(GraphState::Trail& trail, const std::shared_ptr<Command>& added,
                  bool is_in_order) {
  const bool is_barrier = added->work->type == node_type::ext_oneapi_barrier;
  if (is_barrier && added->earlier.empty())
    added->earlier = leaves_among(std::exchange(trail.since, {}));
  if (trail.barrier)
    added->earlier.push_back(trail.barrier);
  if (is_barrier || is_in_order)
    trail.barrier = added;
  else
    trail.since.push_back(added);
}

std::vector<node> as_nodes(const Commands& commands, auto is_wanted) {
  std::vector<node> nodes;
  for (const std::shared_ptr<Command>& each : commands)
    if (is_wanted(*each))
      nodes.emplace_back(Internal(), each);
  return nodes;
}

void require_node_of(const std::shared_ptr<GraphState>& graph, const node& given) {
  if (given.state()->graph.lock() != graph)
    fail(errc::invalid, "this node is of another graph");
}

void require_not_recording(const std::shared_ptr<GraphState>& graph) {
  for (const std::weak_ptr<QueueState>& each : graph->queues)
    if (const std::shared_ptr<QueueState> alive = each.lock();
        alive && recording_of(*alive) == graph)
      fail(errc::invalid, "a graph cannot be changed directly while a queue is recording it");
}

std::string label_of(const Work& work, const device& worker) {
  constexpr std::array names{"empty", "graph",    "kernel", "copy",    "memset",
                             "fill",  "prefetch", "advice", "barrier", "host task"};
  if (!work.kernel)
    return names[static_cast<size_t>(work.type)];
  return runtime_kernel(worker, work.kernel).info().source_name;
}

} // namespace

std::shared_ptr<Command> record(const std::shared_ptr<GraphState>& graph,
                                std::shared_ptr<const Work> work, Commands earlier,
                                const std::shared_ptr<Lane>& lane) {
  auto added = std::make_shared<Command>(Command{.state = Command::State::InGraph,
                                                 .work = std::move(work),
                                                 .earlier = std::move(earlier),
                                                 .graph = graph});
  const std::scoped_lock lock(command_mutex());
  if (lane)
    follow_trail(graph->trails[lane], added, lane->is_in_order);
  for (const Requirement& each : added->work->requirements)
    add_use(graph->uses[each.storage.get()], {each.range, each.writes, added}, added->earlier);
  std::set<const Command*> seen;
  std::erase_if(added->earlier, [&](const auto& each) { return !seen.insert(each.get()).second; });
  return graph->nodes.emplace_back(std::move(added));
}

std::shared_ptr<Command> run_graph(GraphState& graph, const std::shared_ptr<Lane>& lane,
                                   Commands earlier) {
  const std::scoped_lock lock(graph.run_mutex);
  if (graph.last_run)
    earlier.push_back(graph.last_run);
  const std::shared_ptr<Command> first = submit(lane, std::make_shared<Work>(), std::move(earlier));
  graph.last_run = first;
  for (const std::shared_ptr<const Work>& work : graph.sequence)
    graph.last_run = submit(lane, work, {graph.last_run});
  // The run's own event, which is timed from the first.
  graph.last_run = submit(lane, std::make_shared<Work>(), {graph.last_run});
  if (lane->origin) {
    const std::scoped_lock commands_lock(command_mutex());
    graph.last_run->submit_time = first->submit_time;
    graph.last_run->profiled_from = first;
  }
  return graph.last_run;
}

} // namespace detail

namespace ext::oneapi::experimental {

using detail::Command;
using detail::command_mutex;
using detail::Commands;
using detail::fail;
using detail::GraphState;
using detail::Internal;
using Modifiable = command_graph<graph_state::modifiable>;

node node::get_node_from_event(const event& recorded) {
  if (recorded.state()->graph.expired())
    fail(errc::invalid, "this event is not of a command that a graph has recorded");
  return {Internal(), recorded.state()};
}

node_type node::get_type() const { return state()->work->type; }

std::vector<node> node::get_predecessors() const {
  const std::scoped_lock lock(command_mutex());
  return detail::as_nodes(state()->earlier, [](const Command&) { return true; });
}

std::vector<node> node::get_successors() const {
  const std::shared_ptr<GraphState> graph = state()->graph.lock();
  const std::scoped_lock lock(command_mutex());
  return detail::as_nodes(graph ? graph->nodes : Commands(),
                          [&](const Command& other) { return detail::has_edge(state(), other); });
}

Modifiable::command_graph(const context& owner, const device& worker,
                          const property_list& /*properties*/)
    : Shared(Internal(), std::make_shared<GraphState>(owner, worker)) {
  detail::require_member(owner, worker);
}

node Modifiable::add_group(handler& group, const property_list& properties) {
  detail::require_not_recording(state());
  Commands earlier = std::move(group.builder().earlier);
  if (properties.has_property<property::node::depends_on>())
    for (const auto given = properties.get_property<property::node::depends_on>();
         const node& each : given.nodes) {
      detail::require_node_of(state(), each);
      earlier.push_back(each.state());
    }
  if (properties.has_property<property::node::depends_on_all_leaves>()) {
    const std::scoped_lock lock(command_mutex());
    std::ranges::copy(detail::leaves_among(state()->nodes), std::back_inserter(earlier));
  }
  return {Internal(), record(state(), group.builder().finish(), std::move(earlier), nullptr)};
}

void Modifiable::make_edge(const node& earlier, const node& later) {
  detail::require_not_recording(state());
  detail::require_node_of(state(), earlier);
  detail::require_node_of(state(), later);
  const std::scoped_lock lock(command_mutex());
  if (std::ranges::count(detail::in_order({earlier.state()}), later.state()) > 0)
    fail(errc::invalid, "this edge would make a cycle");
  if (!detail::has_edge(earlier.state(), *later.state()))
    later.state()->earlier.push_back(earlier.state());
}

void Modifiable::begin_recording(const queue& source, const property_list& /*properties*/) {
  if (source.get_context() != state()->owner || source.get_device() != state()->worker)
    fail(errc::invalid, "this queue has another device or context than the graph");
  const std::scoped_lock lock(command_mutex());
  if (!source.state()->recording.expired())
    fail(errc::invalid, "this queue is already recording a graph");
  source.state()->recording = state();
  state()->queues.push_back(source.state());
}

void Modifiable::begin_recording(const std::vector<queue>& sources,
                                 const property_list& properties) {
  for (const queue& source : sources)
    begin_recording(source, properties);
}

void Modifiable::end_recording(const queue& source) {
  if (const std::shared_ptr<GraphState> graph = recording_of(*source.state());
      graph && graph != state())
    fail(errc::invalid, "this queue is recording another graph");
  const std::scoped_lock lock(command_mutex());
  source.state()->recording.reset();
}

void Modifiable::end_recording(const std::vector<queue>& sources) {
  for (const queue& source : sources)
    end_recording(source);
}

void Modifiable::end_recording() {
  std::unique_lock lock(command_mutex());
  const auto queues = std::exchange(state()->queues, {});
  lock.unlock();
  for (const auto& each : queues)
    if (const auto alive = each.lock(); alive && recording_of(*alive) == state())
      end_recording(queue(Internal(), alive));
}

command_graph<graph_state::executable>
Modifiable::finalize(const property_list& /*properties*/) const {
  const auto executable = std::make_shared<GraphState>(state()->owner, state()->worker);
  const std::scoped_lock lock(command_mutex());
  for (const std::shared_ptr<Command>& each : detail::in_order(state()->nodes))
    if (each->work->graph)
      std::ranges::copy(each->work->graph->sequence, std::back_inserter(executable->sequence));
    else if (each->work->type != node_type::ext_oneapi_barrier)
      executable->sequence.push_back(each->work);
  return {Internal(), executable};
}

std::vector<node> Modifiable::get_nodes() const {
  const std::scoped_lock lock(command_mutex());
  return detail::as_nodes(state()->nodes, [](const Command&) { return true; });
}

std::vector<node> Modifiable::get_root_nodes() const {
  const std::scoped_lock lock(command_mutex());
  return detail::as_nodes(state()->nodes, [](const Command& each) { return each.earlier.empty(); });
}

void Modifiable::print_graph(const std::string& path, bool verbose) const {
  if (!path.ends_with(".dot"))
    detail::refuse(errc::invalid,
                   "a graph is written to a file whose name ends in .dot, not to '{}'", path);
  std::ofstream out(path);
  out << "digraph commands {\n";
  const std::scoped_lock lock(command_mutex());
  std::map<const Command*, size_t> numbers;
  for (const std::shared_ptr<Command>& each : state()->nodes) {
    std::string label = detail::label_of(*each->work, state()->worker);
    for (const detail::Requirement& use :
         verbose ? std::span(each->work->requirements) : std::span<const detail::Requirement>())
      label += fmt::format("\n{} {} bytes", use.writes ? "writes" : "reads", use.range.size());
    out << fmt::format("  n{} [label={:?}];\n",
                       numbers.try_emplace(each.get(), numbers.size()).first->second, label);
  }
  for (const std::shared_ptr<Command>& each : state()->nodes)
    for (const std::shared_ptr<Command>& earlier : each->earlier)
      out << fmt::format("  n{} -> n{};\n", numbers[earlier.get()], numbers[each.get()]);
  if (!(out << "}\n").flush())
    detail::refuse(errc::invalid, "cannot write '{}'", path);
}

} // namespace ext::oneapi::experimental
} // namespace sycl

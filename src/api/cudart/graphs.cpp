// Making graphs, asking about their shape, and launching them.
#include "api/cudart/graphs.h"

#include "support/files.h"

namespace heddle::cudart {

Expected<Graph*> find_graph(cudaGraph_t handle) {
  if (Graph* graph = Graph::find(handle))
    return graph;
  return quiet_error(ErrorCode::InvalidValue);
}

Expected<GraphNode*> find_node(cudaGraphNode_t handle) {
  if (GraphNode* node = GraphNode::find(handle))
    return node;
  return quiet_error(ErrorCode::InvalidValue);
}

Expected<std::vector<GraphNode*>> nodes_of(const Graph& graph, const cudaGraphNode_t* handles,
                                           std::size_t count) {
  std::vector<GraphNode*> nodes;
  for (std::size_t index = 0; index < count; ++index) {
    GraphNode* node = handles ? GraphNode::find(handles[index]) : nullptr;
    if (!node || &node->graph != &graph || std::ranges::count(nodes, node) > 0)
      return user_error(ErrorCode::InvalidValue,
                        "dependency {} is not a node of the same graph, or is named twice", index);
    nodes.push_back(node);
  }
  return nodes;
}

namespace {

/// In the order of Work.
constexpr std::pair<cudaGraphNodeType, const char*> node_kinds[] = {
    {cudaGraphNodeTypeEmpty, "empty"},
    {cudaGraphNodeTypeKernel, "kernel"},
    {cudaGraphNodeTypeMemcpy, "copy"},
    {cudaGraphNodeTypeMemset, "memset"},
    {cudaGraphNodeTypeHost, "host function"},
    {cudaGraphNodeTypeEventRecord, "record event"},
    {cudaGraphNodeTypeWaitEvent, "wait for event"},
    {cudaGraphNodeTypeMemAlloc, "allocate"},
    {cudaGraphNodeTypeMemFree, "free"},
    {cudaGraphNodeTypeGraph, "graph"},
    {cudaGraphNodeTypeConditional, "conditional"}};
static_assert(std::size(node_kinds) == std::variant_size_v<Work>);

/// With no array it gives only the count. Otherwise `count` is first the array's length.
Outcome deliver_nodes(std::span<GraphNode* const> found, cudaGraphNode_t* nodes, size_t* count) {
  if (!count)
    return cudaErrorInvalidValue;
  for (std::size_t index = 0; nodes && index < *count; ++index)
    nodes[index] = index < found.size() ? handle_of(found[index]) : nullptr;
  return deliver(count, nodes ? std::min(*count, found.size()) : found.size());
}

std::vector<GraphNode*> nodes_where(const Graph& graph, auto condition) {
  std::vector<GraphNode*> found;
  for (const std::unique_ptr<GraphNode>& node : graph.nodes())
    if (condition(*node))
      found.push_back(node.get());
  return found;
}

cudaError_t change_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         size_t count, bool adds) {
  return with_graph(graph, [&](Session&, Graph& target) -> Outcome {
    for (std::size_t index = 0; index < count; ++index) {
      if (!from || !to)
        return cudaErrorInvalidValue;
      const auto ends = HEDDLE_TRY(nodes_of(target, std::array{from[index], to[index]}.data(), 2));
      std::vector<GraphNode*>& dependencies = ends[1]->dependencies;
      if ((std::ranges::count(dependencies, ends[0]) > 0) == adds)
        return cudaErrorInvalidValue;
      if (adds)
        dependencies.push_back(ends[0]);
      else
        std::erase(dependencies, ends[0]);
    }
    return cudaSuccess;
  });
}

std::string to_dot(const Graph& graph) {
  std::string text;
  for (const std::unique_ptr<GraphNode>& node : graph.nodes()) {
    const auto* run = std::get_if<work::RunKernel>(&node->work);
    const Kernel* kernel = run ? run->kernel().value_or(nullptr) : nullptr;
    text +=
        fmt::format("n{} [label={:?}];\n", fmt::ptr(node.get()),
                    kernel ? kernel->info().source_name : node_kinds[node->work.index()].second);
    for (const GraphNode* dependency : node->dependencies)
      text += fmt::format("n{} -> n{};\n", fmt::ptr(dependency), fmt::ptr(node.get()));
    for (const std::unique_ptr<Graph>& body : node->bodies)
      text += fmt::format("subgraph cluster{} {{\n{}}}\n", fmt::ptr(body.get()), to_dot(*body));
  }
  return text;
}

template <class Body> cudaError_t with_executable(cudaGraphExec_t handle, Body body) {
  return with_session([&](Session& session) -> Outcome {
    ExecutableGraph* found = session.executables.find(handle);
    return found ? Outcome(body(session, *found)) : cudaErrorInvalidValue;
  });
}

} // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return with_session([&](Session&) {
    return graph && flags == 0 ? deliver(graph, handle_of(*new Graph)) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return with_graph(graph, [&](Session&, const Graph& original) {
    return clone ? deliver(clone, handle_of(*original.clone().release())) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return with_graph(graph, [&](Session& session, Graph& target) {
    if (target.holder() || session.captures.fills(target))
      return cudaErrorInvalidValue;
    delete &target;
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return with_node(node, [](Session& session, GraphNode& target) {
    if (session.captures.fills(target.graph))
      return cudaErrorInvalidValue;
    target.graph.remove(target);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return change_edges(graph, from, to, count, true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return change_edges(graph, from, to, count, false);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_graph(graph, [&](Session&, const Graph& target) {
    return deliver_nodes(nodes_where(target, [](auto&) { return true; }), nodes, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return with_graph(graph, [&](Session&, const Graph& target) {
    return deliver_nodes(nodes_where(target, [](auto& node) { return node.dependencies.empty(); }),
                         nodes, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return with_graph(graph, [&](Session&, const Graph& target) -> Outcome {
    if (!count || !from != !to)
      return cudaErrorInvalidValue;
    std::vector<GraphNode*> starts;
    std::vector<GraphNode*> ends;
    for (const std::unique_ptr<GraphNode>& node : target.nodes()) {
      starts.insert(starts.end(), node->dependencies.begin(), node->dependencies.end());
      ends.resize(starts.size(), node.get());
    }
    std::size_t room = *count;
    deliver_nodes(starts, from, &room);
    return deliver_nodes(ends, to, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         size_t* count) {
  return with_node(node, [&](Session&, const GraphNode& target) {
    return deliver_nodes(target.dependencies, nodes, count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           size_t* count) {
  return with_node(node, [&](Session&, const GraphNode& target) {
    const auto depends = [&](auto& other) {
      return std::ranges::count(other.dependencies, &target);
    };
    return deliver_nodes(nodes_where(target.graph, depends), nodes, count);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return with_node(node, [&](Session&, const GraphNode& target) {
    return deliver(type, node_kinds[target.work.index()].first);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return with_graph(clone, [&](Session&, const Graph& target) -> Outcome {
    const GraphNode* found = target.find_clone_of(HEDDLE_TRY(find_node(original)));
    return found ? deliver(node, handle_of(found)) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph) {
  return with_node(node, [&](Session&, const GraphNode& target) {
    return std::holds_alternative<work::RunBody>(target.work)
               ? deliver(graph, handle_of(*target.bodies.front()))
               : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return with_graph(graph, [&](Session&, const Graph& target) -> Outcome {
    if (!path)
      return cudaErrorInvalidValue;
    return write_file(path, bytes_of("digraph {\n" + to_dot(target) + "}\n"));
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return with_session([&](Session& session) -> Outcome {
    if (attribute != cudaGraphMemAttrUsedMemCurrent &&
        attribute != cudaGraphMemAttrReservedMemCurrent)
      return cudaErrorInvalidValue;
    return deliver(static_cast<std::uint64_t*>(value),
                   GraphMemory::total_bytes(*HEDDLE_TRY(session.device(device))));
  });
}

// Nothing is held beyond what graphs name.
cudaError_t cudaDeviceGraphMemTrim(int device) {
  return with_session(
      [&](Session& session) -> Outcome { return HEDDLE_TRY(session.device(device))->health(); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return with_graph(graph, [&](Session& session, const Graph& source) -> Outcome {
    constexpr unsigned long long known = cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                         cudaGraphInstantiateFlagUpload |
                                         cudaGraphInstantiateFlagUseNodePriority;
    if (!executable || (flags & ~known))
      return cudaErrorInvalidValue;
    return deliver(executable, HEDDLE_TRY(session.executables.add(
                                   HEDDLE_TRY(ExecutableGraph::create(source)))));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* result) {
  return with_executable(executable, [&](Session&, ExecutableGraph& target) -> Outcome {
    if (!result)
      return cudaErrorInvalidValue;
    const auto mismatch = target.update(*HEDDLE_TRY(find_graph(graph)));
    *result = {};
    if (!mismatch)
      return cudaSuccess;
    result->result = mismatch->kind == ExecutableGraph::Mismatch::Kind::Topology
                         ? cudaGraphExecUpdateErrorTopologyChanged
                         : cudaGraphExecUpdateErrorNodeTypeChanged;
    result->errorNode = handle_of(mismatch->node);
    return cudaErrorGraphExecUpdateFailure;
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled) {
  return with_node(executable, node, [&](Session&, GraphNode& target) {
    if (node_kinds[target.work.index()].first > cudaGraphNodeTypeMemset)
      return cudaErrorInvalidValue;
    target.is_enabled = enabled != 0;
    return cudaSuccess;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* enabled) {
  return with_node(executable, node, [&](Session&, const GraphNode& target) {
    return deliver(enabled, target.is_enabled);
  });
}

// An executable is ready as soon as it is made.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return with_executable(executable, [&](Session& session, ExecutableGraph&) -> Outcome {
    return HEDDLE_TRY(session.real_stream(stream))->device().health();
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return with_executable(executable, [&](Session& session, ExecutableGraph& graph) -> Outcome {
    Stream& target = *HEDDLE_TRY(session.stream(stream));
    if (const CapturingStream* capturing = as_capturing(target))
      return capturing->refuse("launching a graph");
    return graph.launch(target);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return with_session(
      [&](Session& session) { return valid_if(session.executables.remove(executable)); });
}

} // extern "C"

} // namespace heddle::cudart

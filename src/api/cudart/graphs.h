// What the files of the graph API share. A graph or a node is known by its address.
#pragma once

#include "api/cudart/session.h"

namespace heddle::cudart {

inline cudaGraph_t handle_of(const Graph& graph) {
  return reinterpret_cast<cudaGraph_t>(const_cast<Graph*>(&graph));
}
inline cudaGraphNode_t handle_of(const GraphNode* node) {
  return reinterpret_cast<cudaGraphNode_t>(const_cast<GraphNode*>(node));
}

Expected<Graph*> find_graph(cudaGraph_t handle);
Expected<GraphNode*> find_node(cudaGraphNode_t handle);
/// They must be distinct nodes of `graph`.
Expected<std::vector<GraphNode*>> nodes_of(const Graph& graph, const cudaGraphNode_t* handles,
                                           std::size_t count);

template <class Body> cudaError_t with_graph(cudaGraph_t handle, Body body) {
  return with_session(
      [&](Session& session) -> Outcome { return body(session, *HEDDLE_TRY(find_graph(handle))); });
}

template <class Body> cudaError_t with_node(cudaGraphNode_t handle, Body body) {
  return with_session(
      [&](Session& session) -> Outcome { return body(session, *HEDDLE_TRY(find_node(handle))); });
}

/// The same, for an executable's own copy of the node.
template <class Body>
cudaError_t with_node(cudaGraphExec_t executable, cudaGraphNode_t handle, Body body) {
  return with_session([&](Session& session) -> Outcome {
    const ExecutableGraph* graph = session.executables.find(executable);
    GraphNode* node = graph ? graph->find(reinterpret_cast<const GraphNode*>(handle)) : nullptr;
    return node ? Outcome(body(session, *node)) : cudaErrorInvalidValue;
  });
}

/// The callback of cudaLaunchHostFunc and of host nodes.
struct HostFunction {
  cudaHostNodeParams call;

  void operator()(const Status& health) const {
    if (health)
      call.fn(call.userData);
  }
};

} // namespace heddle::cudart

// Adding nodes to graphs, and reading and changing their parameters.
#include "api/cudart/graphs.h"
#include "api/cudart/kernels.h"
#include "api/cudart/registry.h"
#include "api/cudart/transfers.h"

namespace heddle::cudart {
namespace {

struct EventRecord {
  cudaEvent_t event;
};

struct EventWait {
  cudaEvent_t event;
};

// Each checks parameters, and makes work of them.

Outcome make_work(Session& session, const cudaKernelNodeParams& given, Work& made) {
  Kernel& kernel = *HEDDLE_TRY(Registry::get().kernel(session.current_device(), given.func));
  Launch launch{std::bit_cast<Dim3>(given.gridDim), std::bit_cast<Dim3>(given.blockDim),
                given.sharedMemBytes, given.kernelParams};
  const std::vector<void*> addresses =
      HEDDLE_TRY(unpack_arguments(kernel.info(), given.extra, launch));
  HEDDLE_TRY(kernel.check(launch));
  made = work::RunKernel(kernel, launch);
  return cudaSuccess;
}

Outcome make_work(Session& session, const cudaMemcpy3DParms& given, Work& made) {
  auto& copy = made.emplace<work::CopyMemory>(HEDDLE_TRY(to_copy(session, given)));
  return check_copy(session, copy, given.kind);
}

Outcome make_work(Session& session, const cudaMemsetParams& given, Work& made) {
  const work::FillMemory fill = HEDDLE_TRY(to_fill(given));
  if (!fill.extent.empty())
    HEDDLE_TRY(check_fill(session, session.current_device(), {fill.to, {}, fill.extent}));
  made = fill;
  return cudaSuccess;
}

Outcome make_work(Session&, const cudaHostNodeParams& given, Work& made) {
  made = work::CallHost{HostFunction{given}};
  return valid_if(given.fn);
}

Expected<const EventObject*> event_for_node(const Session& session, cudaEvent_t handle) {
  const EventObject* object = HEDDLE_TRY(session.event(handle));
  if (object->shared)
    return user_error(ErrorCode::NotSupported, "a graph cannot use an event that processes share");
  return object;
}

Outcome make_work(Session& session, EventRecord given, Work& made) {
  const EventObject& object = *HEDDLE_TRY(event_for_node(session, given.event));
  made = work::RecordEvent{object.event, object.device};
  return cudaSuccess;
}

Outcome make_work(Session& session, EventWait given, Work& made) {
  const EventObject& object = *HEDDLE_TRY(event_for_node(session, given.event));
  made = work::AwaitEvent{object.event, object.device};
  return cudaSuccess;
}

Outcome make_work(Session&, const Work& given, Work& made) {
  made = given;
  return cudaSuccess;
}

cudaMemcpy3DParms flat_parameters(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void*>(from), size, size, 1},
          .dstPtr = {to, size, size, 1},
          .extent = {size, 1, 1},
          .kind = kind};
}

/// Where a new node goes.
struct Place {
  cudaGraphNode_t* node;
  cudaGraph_t graph;
  const cudaGraphNode_t* dependencies;
  std::size_t count;
};

cudaError_t add_node(Place place, const auto* parameters) {
  return with_graph(place.graph, [&](Session& session, Graph& graph) -> Outcome {
    if (!place.node || !parameters)
      return cudaErrorInvalidValue;
    auto dependencies = HEDDLE_TRY(nodes_of(graph, place.dependencies, place.count));
    Work made;
    if (const Outcome checked = make_work(session, *parameters, made);
        checked.code() != cudaSuccess)
      return checked;
    return deliver(place.node, handle_of(&graph.add(std::move(made), std::move(dependencies))));
  });
}

cudaError_t add_work(Place place, const Work& work) { return add_node(place, &work); }

auto change_to(const auto* parameters) {
  return [=](Session& session, GraphNode& node) -> Outcome {
    Work made;
    if (!parameters)
      return cudaErrorInvalidValue;
    if (const Outcome checked = make_work(session, *parameters, made);
        checked.code() != cudaSuccess)
      return checked;
    if (made.index() != node.work.index())
      return cudaErrorInvalidValue;
    if (auto* run = std::get_if<work::RunKernel>(&made);
        run && std::get<work::RunKernel>(node.work).launch.cooperative) {
      run->launch.cooperative = true;
      Kernel* kernel = HEDDLE_TRY(run->kernel());
      HEDDLE_TRY(kernel->check_cooperative(run->launch));
    }
    node.work = std::move(made);
    return cudaSuccess;
  };
}

auto change_to_any(const cudaGraphNodeParams* given) {
  return [=](Session& session, GraphNode& node) -> Outcome {
    const auto change = [&](const auto& held) { return change_to(&held)(session, node); };
    switch (given ? given->type : cudaGraphNodeTypeEmpty) {
    case cudaGraphNodeTypeKernel: return change(std::bit_cast<cudaKernelNodeParams>(given->kernel));
    case cudaGraphNodeTypeMemcpy: return change(given->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return change(given->memset);
    case cudaGraphNodeTypeHost: return change(given->host);
    case cudaGraphNodeTypeWaitEvent: return change(EventWait{given->eventWait.event});
    case cudaGraphNodeTypeEventRecord: return change(EventRecord{given->eventRecord.event});
    case cudaGraphNodeTypeGraph:
      return valid_if(std::holds_alternative<work::RunBody>(node.work) &&
                      !ExecutableGraph::update(*node.bodies.front(),
                                               *HEDDLE_TRY(find_graph(given->graph.graph))));
    default: return cudaErrorInvalidValue;
    }
  };
}

template <class Kind> cudaError_t read_event(cudaGraphNode_t node, cudaEvent_t* event) {
  return with_node(node, [&](Session& session, const GraphNode& target) {
    const auto* held = std::get_if<Kind>(&target.work);
    const auto is_held = [&](const EventObject& object) { return object.event == held->event; };
    return held ? deliver(event, session.events.find_if(is_held)) : cudaErrorInvalidValue;
  });
}

template <class Kind, class Parameters>
cudaError_t read_node(cudaGraphNode_t node, Parameters* parameters, auto convert) {
  return with_node(node, [&](Session&, const GraphNode& target) {
    const auto* held = std::get_if<Kind>(&target.work);
    return held ? deliver(parameters, Parameters(convert(*held))) : cudaErrorInvalidValue;
  });
}

template <class Byte> cudaPitchedPtr to_pitched_pointer(Pitched<Byte> box, Extent extent) {
  const std::size_t pitch = std::max(box.row_pitch, extent.row_bytes);
  return {const_cast<std::byte*>(box.start), pitch, extent.row_bytes,
          std::max(extent.rows, box.slice_pitch / std::max<std::size_t>(pitch, 1))};
}

Outcome add_branch(Place place, cudaConditionalNodeParams& given) {
  std::optional<Condition> condition;
  for (const Graph* graph = HEDDLE_TRY(find_graph(place.graph)); graph; graph = graph->outer())
    for (const Condition& each : graph->conditions)
      if (reinterpret_cast<std::uintptr_t>(each.word->allocation().start) == given.handle)
        condition = each;
  constexpr unsigned most_bodies[] = {2, 1, 1 << 16};
  if (!condition || given.type > cudaGraphCondTypeSwitch || given.size == 0 ||
      given.size > most_bodies[given.type])
    return cudaErrorInvalidValue;
  const auto kind = static_cast<work::Branch::Kind>(given.type);
  if (const cudaError_t code = add_work(place, work::Branch{kind, *condition}))
    return code;

  GraphNode& node = *GraphNode::find(*place.node);
  while (node.bodies.size() < given.size)
    node.body_addresses.push_back(node.bodies.emplace_back(std::make_unique<Graph>(&node)).get());
  given.phGraph_out = reinterpret_cast<cudaGraph_t*>(node.body_addresses.data());
  return cudaSuccess;
}

} // namespace

#define HEDDLE_PLACE                                                                               \
  cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count

/// Defines the functions that add a kind of node, and that change one in a graph and in an
/// executable. `pointer` leads to what make_work takes, and may use the parameters that follow it.
#define HEDDLE_NODE(add, set, pointer, ...)                                                        \
  cudaError_t cudaGraphAdd##add(HEDDLE_PLACE, __VA_ARGS__) {                                       \
    return add_node({node, graph, dependencies, count}, pointer);                                  \
  }                                                                                                \
  cudaError_t cudaGraph##set(cudaGraphNode_t node, __VA_ARGS__) {                                  \
    return with_node(node, change_to(pointer));                                                    \
  }                                                                                                \
  cudaError_t cudaGraphExec##set(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) {  \
    return with_node(executable, node, change_to(pointer));                                        \
  }

extern "C" {

HEDDLE_NODE(KernelNode, KernelNodeSetParams, parameters, const cudaKernelNodeParams* parameters)
HEDDLE_NODE(MemcpyNode, MemcpyNodeSetParams, parameters, const cudaMemcpy3DParms* parameters)
HEDDLE_NODE(MemsetNode, MemsetNodeSetParams, parameters, const cudaMemsetParams* parameters)
HEDDLE_NODE(HostNode, HostNodeSetParams, parameters, const cudaHostNodeParams* parameters)
HEDDLE_NODE(MemcpyNode1D, MemcpyNodeSetParams1D,
            std::array{flat_parameters(to, from, size, kind)}.data(), void* to, const void* from,
            size_t size, cudaMemcpyKind kind)
HEDDLE_NODE(EventRecordNode, EventRecordNodeSetEvent, std::array{EventRecord{event}}.data(),
            cudaEvent_t event)
HEDDLE_NODE(EventWaitNode, EventWaitNodeSetEvent, std::array{EventWait{event}}.data(),
            cudaEvent_t event)

cudaError_t cudaGraphAddEmptyNode(HEDDLE_PLACE) {
  return add_work({node, graph, dependencies, count}, work::Nothing());
}

cudaError_t cudaGraphAddChildGraphNode(HEDDLE_PLACE, cudaGraph_t child) {
  return with_graph(child, [&](Session&, const Graph& body) -> Outcome {
    if (HEDDLE_TRY(find_graph(graph))->is_within(body))
      return cudaErrorInvalidValue;
    const cudaError_t code = add_work({node, graph, dependencies, count}, work::RunBody());
    if (GraphNode* added = code ? nullptr : GraphNode::find(*node))
      added->bodies.push_back(body.clone(added));
    return code;
  });
}

cudaError_t cudaGraphAddMemAllocNode(HEDDLE_PLACE, cudaMemAllocNodeParams* parameters) {
  return with_session([&](Session& session) -> Outcome {
    if (!parameters || parameters->bytesize == 0)
      return cudaErrorInvalidValue;
    Device& device = *HEDDLE_TRY(device_of_pool(session, parameters->poolProps));
    const auto memory =
        HEDDLE_TRY(GraphMemory::create(session.runtime(), device, parameters->bytesize));
    parameters->dptr = memory->allocation().start;
    return add_work({node, graph, dependencies, count}, work::Allocate{memory});
  });
}

cudaError_t cudaGraphAddMemFreeNode(HEDDLE_PLACE, void* pointer) {
  const auto memory = GraphMemory::find(static_cast<std::byte*>(pointer));
  return memory ? add_work({node, graph, dependencies, count}, work::Free{memory})
                : Outcome(cudaErrorInvalidValue).finish();
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned initialValue, unsigned flags) {
  return with_graph(graph, [&](Session& session, Graph& target) -> Outcome {
    if (!handle || flags > cudaGraphCondAssignDefault)
      return cudaErrorInvalidValue;
    const auto word = HEDDLE_TRY(
        GraphMemory::create(session.runtime(), session.current_device(), sizeof initialValue));
    target.conditions.push_back({word, flags ? std::optional(initialValue) : std::nullopt});
    return deliver(handle, reinterpret_cast<std::uintptr_t>(word->allocation().start));
  });
}

cudaError_t cudaGraphAddNode(HEDDLE_PLACE, cudaGraphNodeParams* parameters) {
  if (!parameters)
    return Outcome(cudaErrorInvalidValue).finish();
  const Place place{node, graph, dependencies, count};
  switch (parameters->type) {
  case cudaGraphNodeTypeKernel:
    return add_node(place,
                    std::array{std::bit_cast<cudaKernelNodeParams>(parameters->kernel)}.data());
  case cudaGraphNodeTypeMemcpy: return add_node(place, &parameters->memcpy.copyParams);
  case cudaGraphNodeTypeMemset: return add_node(place, &parameters->memset);
  case cudaGraphNodeTypeHost: return add_node(place, &parameters->host);
  case cudaGraphNodeTypeEmpty: return add_work(place, work::Nothing());
  case cudaGraphNodeTypeConditional: return add_branch(place, parameters->conditional).finish();
  case cudaGraphNodeTypeGraph:
    return cudaGraphAddChildGraphNode(node, graph, dependencies, count, parameters->graph.graph);
  case cudaGraphNodeTypeWaitEvent:
    return cudaGraphAddEventWaitNode(node, graph, dependencies, count, parameters->eventWait.event);
  case cudaGraphNodeTypeEventRecord:
    return cudaGraphAddEventRecordNode(node, graph, dependencies, count,
                                       parameters->eventRecord.event);
  case cudaGraphNodeTypeMemAlloc:
    return cudaGraphAddMemAllocNode(node, graph, dependencies, count, &parameters->alloc);
  case cudaGraphNodeTypeMemFree:
    return cudaGraphAddMemFreeNode(node, graph, dependencies, count, parameters->free.dptr);
  }
  return Outcome(cudaErrorInvalidValue).finish();
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return with_node(node, change_to_any(parameters));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return with_node(executable, node, change_to_any(parameters));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  cudaGraphNodeParams parameters{.type = cudaGraphNodeTypeGraph, .graph = {child}};
  return cudaGraphExecNodeSetParams(executable, node, &parameters);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return read_event<work::RecordEvent>(node, event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return read_event<work::AwaitEvent>(node, event);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return read_node<work::Free>(node, static_cast<void**>(pointer), [](const work::Free& held) {
    return held.memory->allocation().start;
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return read_node<work::RunKernel>(node, parameters, [](const work::RunKernel& run) {
    const Expected<Kernel*> kernel = run.kernel();
    return cudaKernelNodeParams{kernel ? const_cast<void*>(Registry::get().stub_of(**kernel))
                                       : nullptr,
                                std::bit_cast<dim3>(run.launch.grid),
                                std::bit_cast<dim3>(run.launch.block),
                                static_cast<unsigned>(run.launch.dynamic_shared_bytes),
                                const_cast<void**>(run.launch.arguments),
                                nullptr};
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return read_node<work::CopyMemory>(node, parameters, [](const work::CopyMemory& held) {
    const Extent extent = held.copy.extent;
    return cudaMemcpy3DParms{.srcPtr = to_pitched_pointer(held.copy.from, extent),
                             .dstPtr = to_pitched_pointer(held.copy.to, extent),
                             .extent = {extent.row_bytes, extent.rows, extent.slices},
                             .kind = cudaMemcpyDefault};
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return read_node<work::FillMemory>(node, parameters, [](const work::FillMemory& fill) {
    return cudaMemsetParams{fill.to.start,
                            fill.to.row_pitch,
                            fill.value,
                            fill.element_bytes,
                            fill.extent.row_bytes / fill.element_bytes,
                            fill.extent.rows};
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return read_node<work::CallHost>(node, parameters, [](const work::CallHost& held) {
    // A library's captured work has no function of the program's.
    const auto* function = held.callback.target<HostFunction>();
    return function ? function->call : cudaHostNodeParams();
  });
}

} // extern "C"

#undef HEDDLE_NODE
#undef HEDDLE_PLACE

} // namespace heddle::cudart

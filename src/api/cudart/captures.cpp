// Capturing the work of streams in a graph.
#include "api/cudart/graphs.h"

namespace heddle::cudart {

Expected<Stream*> Captures::stand_in_for(Stream& real) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = members_.find(&real); found != members_.end())
    return found->second.stand_in.get();
  for (const auto& [other, member] : members_) {
    if (member.stand_in->options().blocking &&
        &real == &member.stand_in->device().default_stream()) {
      member.stand_in->capture->is_spoilt = true;
      return user_error(ErrorCode::WaitsForCapture,
                        "the default stream cannot be used while a blocking stream is captured");
    }
  }
  return &real;
}

Captures::Member* Captures::find(const Stream& real) {
  const std::scoped_lock lock(mutex_);
  const auto found = members_.find(&real);
  return found == members_.end() ? nullptr : &found->second;
}

Captures::Member& Captures::add(Stream& real, std::shared_ptr<Capture> capture,
                                const AllocationTable& allocations) {
  const std::scoped_lock lock(mutex_);
  Member& member = members_[&real];
  member.stand_in = std::make_unique<CapturingStream>(real, std::move(capture), allocations);
  count_ = members_.size();
  return member;
}

bool Captures::fills(const Graph& graph) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(members_, [&](const auto& entry) {
    return entry.second.stand_in->capture->graph->is_within(graph);
  });
}

Status Captures::allow_waiting_for(const Device& device) {
  const std::scoped_lock lock(mutex_);
  Status allowed;
  for (const auto& [real, member] : members_)
    if (&member.stand_in->device() == &device)
      allowed = member.stand_in->refuse("waiting for a device");
  return allowed;
}

bool Captures::is_joined(const Member& origin) const {
  std::vector<GraphNode*> unvisited = origin.stand_in->frontier;
  std::unordered_set<const GraphNode*> awaited;
  while (!unvisited.empty()) {
    const GraphNode* node = unvisited.back();
    unvisited.pop_back();
    if (awaited.insert(node).second)
      unvisited.insert(unvisited.end(), node->dependencies.begin(), node->dependencies.end());
  }
  const std::scoped_lock lock(mutex_);
  return std::ranges::all_of(members_, [&](const auto& entry) {
    const CapturingStream& other = *entry.second.stand_in;
    return other.capture != origin.stand_in->capture ||
           std::ranges::all_of(other.frontier, [&](auto* node) { return awaited.contains(node); });
  });
}

void Captures::remove_if(const std::function<bool(const Stream&, const Member&)>& condition) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(members_, [&](const auto& entry) { return condition(*entry.first, entry.second); });
  count_ = members_.size();
}

void Captures::end(const Capture& capture) {
  remove_if([&](const Stream&, const Member& member) {
    return member.stand_in->capture.get() == &capture;
  });
}

void Captures::abandon_all(const Device& device) {
  remove_if(
      [&](const Stream&, const Member& member) { return &member.stand_in->device() == &device; });
}

void Captures::leave(const Stream& real) {
  if (const Member* member = find(real); member && member->is_origin)
    end(*std::shared_ptr(member->stand_in->capture));
  remove_if([&](const Stream& other, const Member&) { return &other == &real; });
}

namespace {

/// With no graph, the capture makes its own.
Outcome begin_capture(Session& session, cudaStream_t handle, cudaStreamCaptureMode mode,
                      Graph* graph, std::vector<GraphNode*> dependencies) {
  Stream& real = *HEDDLE_TRY(session.real_stream(handle));
  if (mode > cudaStreamCaptureModeRelaxed)
    return cudaErrorInvalidValue;
  if (&real == &real.device().default_stream())
    return user_error(ErrorCode::WhileCapturing, "the legacy default stream cannot be captured");
  if (session.captures.find(real))
    return cudaErrorIllegalState;

  std::unique_ptr<Graph> own = graph ? nullptr : std::make_unique<Graph>();
  graph = graph ? graph : own.get();
  Captures::Member& origin = session.captures.add(
      real, std::make_shared<Capture>(handle_serial++, graph), session.runtime().allocations());
  origin.is_origin = true;
  origin.own_graph = std::move(own);
  origin.stand_in->frontier = std::move(dependencies);
  return cudaSuccess;
}

} // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return with_session(
      [&](Session& session) { return begin_capture(session, stream, mode, nullptr, {}); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  return with_graph(graph, [&](Session& session, Graph& target) -> Outcome {
    if (edges)
      return cudaErrorInvalidValue;
    return begin_capture(session, stream, mode, &target,
                         HEDDLE_TRY(nodes_of(target, dependencies, count)));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  deliver(graph, nullptr);
  return with_session([&](Session& session) -> Outcome {
    Captures::Member* origin = session.captures.find(*HEDDLE_TRY(session.real_stream(stream)));
    if (!origin)
      return cudaErrorIllegalState;
    if (!origin->is_origin)
      return cudaErrorStreamCaptureUnmatched;
    const std::shared_ptr<Capture> capture = origin->stand_in->capture;
    const cudaError_t code = capture->is_spoilt ? cudaErrorStreamCaptureInvalidated
                             : session.captures.is_joined(*origin) ? cudaSuccess
                                                                   : cudaErrorStreamCaptureUnjoined;
    if (code == cudaSuccess && graph) {
      *graph = handle_of(*capture->graph);
      std::ignore = origin->own_graph.release();
    }
    session.captures.end(*capture);
    return code;
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies, size_t* count) {
  return with_session([&](Session& session) -> Outcome {
    const Captures::Member* member =
        session.captures.find(*HEDDLE_TRY(session.real_stream(stream)));
    if (!member)
      return deliver(status, cudaStreamCaptureStatusNone);
    const CapturingStream& capturing = *member->stand_in;
    // Any of these may be null.
    deliver(id, capturing.capture->id);
    deliver(graph, handle_of(*capturing.capture->graph));
    deliver(dependencies, reinterpret_cast<const cudaGraphNode_t*>(capturing.frontier.data()));
    deliver(count, capturing.frontier.size());
    return deliver(status, capturing.capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                                        : cudaStreamCaptureStatusActive);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return ::cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                size_t count, unsigned flags) {
  return with_stream(stream, [&](Session&, Stream& target) -> Outcome {
    CapturingStream* capturing = as_capturing(target);
    if (!capturing)
      return cudaErrorIllegalState;
    if (flags > cudaStreamSetCaptureDependencies)
      return cudaErrorInvalidValue;
    const auto nodes = HEDDLE_TRY(nodes_of(*capturing->capture->graph, dependencies, count));
    if (flags == cudaStreamSetCaptureDependencies)
      capturing->frontier.clear();
    capturing->join(nodes);
    return cudaSuccess;
  });
}

// Every mode is as lenient as the relaxed one.
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  if (!mode || *mode > cudaStreamCaptureModeRelaxed)
    return Outcome(cudaErrorInvalidValue).finish();
  std::swap(*mode, this_thread().capture_mode);
  return cudaSuccess;
}

} // extern "C"

} // namespace heddle::cudart

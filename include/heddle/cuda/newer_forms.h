// The parameters that CUDA 13 gave some functions, as C++ overloads of their forms in CUDA 12.
#pragma once

namespace heddle {
/// An argument for edges' data. Every edge is a full dependency, so only null will do.
using NoEdgeData = decltype(nullptr);
} // namespace heddle

inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* dependencies, heddle::NoEdgeData,
                                    size_t count, cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(node, graph, dependencies, count, parameters);
}

inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                            const cudaGraphNode_t* to, heddle::NoEdgeData,
                                            size_t count) {
  return cudaGraphAddDependencies(graph, from, to, count);
}

inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                               const cudaGraphNode_t* to, heddle::NoEdgeData,
                                               size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, count);
}

inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                     heddle::NoEdgeData, size_t* count) {
  return cudaGraphGetEdges(graph, from, to, count);
}

static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   cudaStreamCaptureStatus* status,
                                                   unsigned long long* id, cudaGraph_t* graph,
                                                   const cudaGraphNode_t** dependencies,
                                                   heddle::NoEdgeData, size_t* count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, count);
}

static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t* dependencies,
                                                              heddle::NoEdgeData, size_t count,
                                                              unsigned flags) {
  return cudaStreamUpdateCaptureDependencies(stream, dependencies, count, flags);
}

// The twins that a program calls when its default stream is each thread's own. Those of copies and
// fills come from HEDDLE_TRANSFER.
#include "api/cudart/session.h"

namespace heddle::cudart {

HEDDLE_EXPORT cudaError_t cudaLaunchKernel_ptsz(const void* kernel, dim3 grid, dim3 block,
                                                void** arguments, size_t sharedBytes,
                                                cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, or_own(stream));
}

HEDDLE_EXPORT unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t sharedBytes,
                                                        cudaStream_t stream) {
  return __cudaPushCallConfiguration(grid, block, sharedBytes, or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaMallocAsync_ptsz(void** pointer, size_t size, cudaStream_t stream) {
  return cudaMallocAsync(pointer, size, or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaFreeAsync_ptsz(void* pointer, cudaStream_t stream) {
  return cudaFreeAsync(pointer, or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaMemPrefetchAsync_ptsz(const void* pointer, size_t size, int device,
                                                    cudaStream_t stream) {
  return cudaMemPrefetchAsync(pointer, size, device, or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaStreamAttachMemAsync_ptsz(cudaStream_t stream, void* pointer,
                                                        size_t size, unsigned flags) {
  return cudaStreamAttachMemAsync(or_own(stream), pointer, size, flags);
}

HEDDLE_EXPORT cudaError_t cudaStreamQuery_ptsz(cudaStream_t stream) {
  return cudaStreamQuery(or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaStreamSynchronize_ptsz(cudaStream_t stream) {
  return cudaStreamSynchronize(or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaStreamWaitEvent_ptsz(cudaStream_t stream, cudaEvent_t event,
                                                   unsigned flags) {
  return cudaStreamWaitEvent(or_own(stream), event, flags);
}

HEDDLE_EXPORT cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t stream,
                                                     cudaStreamCallback_t callback, void* userData,
                                                     unsigned flags) {
  return cudaStreamAddCallback(or_own(stream), callback, userData, flags);
}

HEDDLE_EXPORT cudaError_t cudaLaunchHostFunc_ptsz(cudaStream_t stream, cudaHostFn_t function,
                                                  void* userData) {
  return cudaLaunchHostFunc(or_own(stream), function, userData);
}

HEDDLE_EXPORT cudaError_t cudaEventRecord_ptsz(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecord(event, or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaEventRecordWithFlags_ptsz(cudaEvent_t event, cudaStream_t stream,
                                                        unsigned flags) {
  return cudaEventRecordWithFlags(event, or_own(stream), flags);
}

HEDDLE_EXPORT cudaError_t cudaLaunchCooperativeKernel_ptsz(const void* kernel, dim3 grid,
                                                           dim3 block, void** arguments,
                                                           size_t sharedBytes,
                                                           cudaStream_t stream) {
  return cudaLaunchCooperativeKernel(kernel, grid, block, arguments, sharedBytes, or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaMallocFromPoolAsync_ptsz(void** pointer, size_t size,
                                                       cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(pointer, size, pool, or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaGraphLaunch_ptsz(cudaGraphExec_t executable, cudaStream_t stream) {
  return cudaGraphLaunch(executable, or_own(stream));
}

HEDDLE_EXPORT cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t stream,
                                                      cudaStreamCaptureMode mode) {
  return cudaStreamBeginCapture(or_own(stream), mode);
}

HEDDLE_EXPORT cudaError_t cudaStreamBeginCaptureToGraph_ptsz(cudaStream_t stream, cudaGraph_t graph,
                                                             const cudaGraphNode_t* dependencies,
                                                             const cudaGraphEdgeData* edges,
                                                             size_t count,
                                                             cudaStreamCaptureMode mode) {
  return cudaStreamBeginCaptureToGraph(or_own(stream), graph, dependencies, edges, count, mode);
}

HEDDLE_EXPORT cudaError_t cudaStreamEndCapture_ptsz(cudaStream_t stream, cudaGraph_t* graph) {
  return cudaStreamEndCapture(or_own(stream), graph);
}

HEDDLE_EXPORT cudaError_t cudaStreamIsCapturing_ptsz(cudaStream_t stream,
                                                     cudaStreamCaptureStatus* status) {
  return cudaStreamIsCapturing(or_own(stream), status);
}

HEDDLE_EXPORT cudaError_t cudaStreamGetCaptureInfo_ptsz(cudaStream_t stream,
                                                        cudaStreamCaptureStatus* status,
                                                        unsigned long long* id, cudaGraph_t* graph,
                                                        const cudaGraphNode_t** dependencies,
                                                        size_t* count) {
  return cudaStreamGetCaptureInfo(or_own(stream), status, id, graph, dependencies, count);
}

HEDDLE_EXPORT cudaError_t cudaStreamUpdateCaptureDependencies_ptsz(cudaStream_t stream,
                                                                   cudaGraphNode_t* dependencies,
                                                                   size_t count,
                                                                   unsigned int flags) {
  return cudaStreamUpdateCaptureDependencies(or_own(stream), dependencies, count, flags);
}

HEDDLE_EXPORT cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t* configuration,
                                                   const void* kernel, void** arguments) {
  cudaLaunchConfig_t own = configuration ? *configuration : cudaLaunchConfig_t();
  own.stream = or_own(own.stream);
  return cudaLaunchKernelExC(configuration ? &own : nullptr, kernel, arguments);
}

} // namespace heddle::cudart

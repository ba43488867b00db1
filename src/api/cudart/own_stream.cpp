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

} // namespace heddle::cudart

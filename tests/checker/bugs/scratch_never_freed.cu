// An early return skips cudaFree; the report must point at the allocation.
#include "expect.h"

__global__ void find(int* found, unsigned wanted) {
  if (mix(threadIdx.x) == wanted)
    *found = 1;
}

bool contains(unsigned wanted) {
  int *flag, found;
  CUDA(cudaMalloc(&flag, sizeof(int))); // BUG: leak
  CUDA(cudaMemset(flag, 0, sizeof(int)));
  find<<<1, 64>>>(flag, wanted);
  CUDA(cudaMemcpy(&found, flag, sizeof(int), cudaMemcpyDeviceToHost));
#ifndef FIXED
  if (!found)
    return false;
#endif
  CUDA(cudaFree(flag));
  return found;
}

int main() {
  EXPECT(contains(mix(17)));
  EXPECT(!contains(mix(99)));
  return finish();
}

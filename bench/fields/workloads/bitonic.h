// Sorting: a bitonic network over each block's keys, in shared memory.

enum { BITONIC_KEYS = 512 };

#if DEVICE_CODE
__global__ void bitonic(GLOBAL int* keys) {
  __shared__ int tile[BITONIC_KEYS];
  int t = threadIdx.x;
  tile[t] = keys[GLOBAL_X];
  __syncthreads();
  for (int run = 2; run <= BITONIC_KEYS; run *= 2) {
    for (int gap = run / 2; gap > 0; gap /= 2) {
      int partner = t ^ gap;
      if (partner > t) {
        int a = tile[t], b = tile[partner];
        if ((a > b) == ((t & run) == 0)) {
          tile[t] = b;
          tile[partner] = a;
        }
      }
      __syncthreads();
    }
  }
  keys[GLOBAL_X] = tile[t];
}
#endif

#if HOST_CODE
WORKLOAD(bitonic) {
  const int runs = 1024;
  auto keys = bench.random<int>(runs * BITONIC_KEYS, 0, 1e9);
  const auto d_keys = bench.inout(keys);
  bench.time([&] { LAUNCH(bitonic, runs, BITONIC_KEYS, d_keys.ptr); });
  for (auto run = keys.begin(); run != keys.end(); run += BITONIC_KEYS)
    std::sort(run, run + BITONIC_KEYS);
  bench.expect(bench.read(d_keys) == keys, "keys out of order");
}
#endif

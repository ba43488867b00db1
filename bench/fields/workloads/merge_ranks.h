// Sorting: a merge in which each key finds its place by binary search in the other run.

#if DEVICE_CODE
__global__ void merge_ranks(GLOBAL int* out, GLOBAL const int* in, int run) {
  int i = GLOBAL_X, key = in[i];
  int is_second = i / run % 2, other = (i / run ^ 1) * run;
  int low = 0, high = run;
  while (low < high) {
    int middle = (low + high) / 2;
    if (in[other + middle] < key + is_second)
      low = middle + 1;
    else
      high = middle;
  }
  out[i - is_second * run + low] = key;
}
#endif

#if HOST_CODE
WORKLOAD(merge_ranks) {
  const int n = 1 << 20, run = 4096;
  auto keys = bench.random<int>(n, 0, 1e6);
  for (auto first = keys.begin(); first != keys.end(); first += run)
    std::sort(first, first + run);
  const auto d_in = bench.input(keys), d_out = bench.output<int>(n);
  bench.time([&] { LAUNCH(merge_ranks, n / 256, 256, d_out.ptr, d_in.ptr, run); });
  for (auto first = keys.begin(); first != keys.end(); first += 2 * run)
    std::sort(first, first + 2 * run);
  bench.expect(bench.read(d_out) == keys, "keys out of order");
}
#endif

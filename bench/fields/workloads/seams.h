// Dynamic programming: the cheapest way down each strip of a picture, a row between barriers.

enum { STRIP = 256 };

#if DEVICE_CODE
__global__ void seams(GLOBAL int* totals, GLOBAL const int* costs, int rows) {
  __shared__ int above[STRIP];
  int t = threadIdx.x, total = 0;
  for (int row = 0; row < rows; ++row) {
    above[t] = total;
    __syncthreads();
    total = min(above[t], min(above[max(t - 1, 0)], above[min(t + 1, STRIP - 1)])) +
            costs[(blockIdx.x * rows + row) * STRIP + t];
    __syncthreads();
  }
  totals[GLOBAL_X] = total;
}
#endif

#if HOST_CODE
WORKLOAD(seams) {
  const int strips = 200, rows = 150;
  const auto costs = bench.random<int>(strips * rows * STRIP, 0, 100);
  const auto d_costs = bench.input(costs), d_totals = bench.output<int>(strips * STRIP);
  bench.time([&] { LAUNCH(seams, strips, STRIP, d_totals.ptr, d_costs.ptr, rows); });
  const auto totals = bench.read(d_totals);
  bench.sample(strips, 20, [&](int strip) {
    std::vector<int> want(STRIP);
    for (int row = 0; row < rows; ++row) {
      const std::vector<int> above = want;
      for (int t = 0; t < STRIP; ++t)
        want[t] = std::min({above[t], above[t - (t > 0)], above[t + (t + 1 < STRIP)]}) +
                  costs[(strip * rows + row) * STRIP + t];
    }
    bench.expect(std::equal(want.begin(), want.end(), &totals[strip * STRIP]), "wrong totals");
  });
}
#endif

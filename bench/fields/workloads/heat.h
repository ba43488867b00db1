// Stencils: a step of heat flow in three dimensions, each thread marching along z.

#if DEVICE_CODE
__global__ void heat(GLOBAL float* next, GLOBAL const float* now, int n) {
  int x = GLOBAL_X, y = GLOBAL_Y;
  if (x >= n || y >= n)
    return;
  for (int z = 0; z < n; ++z) {
    int i = (z * n + y) * n + x;
    int west = x == 0 ? i : i - 1, east = x == n - 1 ? i : i + 1;
    int north = y == 0 ? i : i - n, south = y == n - 1 ? i : i + n;
    int below = z == 0 ? i : i - n * n, above = z == n - 1 ? i : i + n * n;
    next[i] = 0.4f * now[i] +
              0.1f * (now[west] + now[east] + now[north] + now[south] + now[below] + now[above]);
  }
}
#endif

#if HOST_CODE
WORKLOAD(heat) {
  const int n = 200;
  const auto now = bench.random<float>(n * n * n, 1, 2);
  const auto d_now = bench.input(now), d_next = bench.output<float>(now.size());
  const dim3 grid(blocks(n, 64), blocks(n, 4)), block(64, 4);
  bench.time([&] { LAUNCH(heat, grid, block, d_next.ptr, d_now.ptr, n); });
  const auto next = bench.read(d_next);
  bench.sample(now.size(), 200000, [&](int i) {
    double want = 0.4 * now[i];
    for (const int step : {1, n, n * n})
      want +=
          0.1 * (now[i / step % n == 0 ? i : i - step] + now[i / step % n == n - 1 ? i : i + step]);
    bench.expect_near(next[i], want, 1e-5);
  });
}
#endif

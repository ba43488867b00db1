// Stencils: a generation of Conway's game on a torus of bytes.

#if DEVICE_CODE
__global__ void life(GLOBAL unsigned char* next, GLOBAL const unsigned char* now, int n) {
  int x = GLOBAL_X, y = GLOBAL_Y;
  if (x >= n || y >= n)
    return;
  int around = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      if (dx != 0 || dy != 0)
        around += now[(y + dy + n) % n * n + (x + dx + n) % n];
  next[y * n + x] = around == 3 || (around == 2 && now[y * n + x]);
}
#endif

#if HOST_CODE
WORKLOAD(life) {
  const int n = 3000;
  const auto now = bench.random<unsigned char>(n * n, 0, 2);
  const auto d_now = bench.input(now), d_next = bench.output<unsigned char>(now.size());
  const dim3 grid(blocks(n, 32), blocks(n, 8)), block(32, 8);
  bench.time([&] { LAUNCH(life, grid, block, d_next.ptr, d_now.ptr, n); });
  const auto next = bench.read(d_next);
  bench.sample(n * n, 200000, [&](int i) {
    int alive = 0;
    for (int k = 0; k < 9; ++k)
      alive += now[(i / n + k / 3 + n - 1) % n * n + (i + k % 3 + n - 1) % n];
    bench.expect_equal(next[i], alive - now[i] == 3 || alive == 3);
  });
}
#endif

// Graphs: sixty-four rounds of Floyd and Warshall's algorithm, one launch each.

#if DEVICE_CODE
__global__ void shortest_paths(GLOBAL int* distance, int via, int n) {
  int to = GLOBAL_X, from = GLOBAL_Y;
  if (from >= n || to >= n)
    return;
  int detour = distance[from * n + via] + distance[via * n + to];
  if (detour < distance[from * n + to])
    distance[from * n + to] = detour;
}
#endif

#if HOST_CODE
WORKLOAD(shortest_paths) {
  const int n = 700, rounds = 64;
  auto distance = bench.random<int>(n * n, 1, 1000);
  const auto d_distance = bench.inout(distance);
  const dim3 grid(blocks(n, 16), blocks(n, 16)), block(16, 16);
  bench.time([&] {
    for (int via = 0; via < rounds; ++via)
      LAUNCH(shortest_paths, grid, block, d_distance.ptr, via, n);
  });
  for (int via = 0; via < rounds; ++via)
    for (int i = 0; i < n * n; ++i)
      distance[i] = std::min(distance[i], distance[i / n * n + via] + distance[via * n + i % n]);
  bench.expect(bench.read(d_distance) == distance, "wrong distances");
}
#endif

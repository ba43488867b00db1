// Graphs: one level of a breadth-first search from a large frontier.

#if DEVICE_CODE
__global__ void graph_search(GLOBAL int* level, GLOBAL const int* starts, GLOBAL const int* targets,
                             int depth, int n) {
  int node = GLOBAL_X;
  if (node >= n || level[node] != depth)
    return;
  for (int edge = starts[node]; edge < starts[node + 1]; ++edge)
    if (level[targets[edge]] < 0)
      level[targets[edge]] = depth + 1;
}
#endif

#if HOST_CODE
WORKLOAD(graph_search) {
  const int n = 1000003;
  std::vector<int> starts{0}, targets, level(n);
  for (int& depth : level) {
    depth = bench.uniform<int>(0, 5) - 2;
    for (int edges = bench.uniform<int>(1, 12); edges > 0; --edges)
      targets.push_back(bench.uniform<int>(0, n));
    starts.push_back(targets.size());
  }
  const auto d_level = bench.inout(level), d_starts = bench.input(starts),
             d_targets = bench.input(targets);
  bench.time([&] {
    LAUNCH(graph_search, blocks(n, 256), 256, d_level.ptr, d_starts.ptr, d_targets.ptr, 2, n);
  });
  for (int node = 0; node < n; ++node)
    for (int edge = starts[node]; level[node] == 2 && edge < starts[node + 1]; ++edge)
      if (level[targets[edge]] < 0)
        level[targets[edge]] = 3;
  bench.expect(bench.read(d_level) == level, "wrong levels");
}
#endif

// Learning: the nearest centre to each point, with each point's features side by side.

#if DEVICE_CODE
__global__ void clusters(GLOBAL int* labels, GLOBAL const float* points,
                         GLOBAL const float* centres, int features, int count, int n) {
  int i = GLOBAL_X;
  if (i >= n)
    return;
  float least = 1e30f;
  int label = 0;
  for (int c = 0; c < count; ++c) {
    float distance = 0.0f;
    for (int f = 0; f < features; ++f) {
      float gap = points[i * features + f] - centres[c * features + f];
      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      label = c;
    }
  }
  labels[i] = label;
}
#endif

#if HOST_CODE
WORKLOAD(clusters) {
  const int n = 100003, features = 12, count = 24;
  const auto points = bench.random<float>(n * features, 0, 1),
             centres = bench.random<float>(count * features, 0, 1);
  const auto d_points = bench.input(points), d_centres = bench.input(centres);
  const auto d_labels = bench.output<int>(n);
  bench.time([&] {
    LAUNCH(clusters, blocks(n, 256), 256, d_labels.ptr, d_points.ptr, d_centres.ptr, features,
           count, n);
  });
  const auto labels = bench.read(d_labels);
  bench.sample(n, 20000, [&](int i) {
    std::vector<double> distance(count);
    for (int k = 0; k < count * features; ++k)
      distance[k / features] += std::pow(points[i * features + k % features] - centres[k], 2);
    bench.expect_near(distance.at(labels[i]), *std::min_element(distance.begin(), distance.end()),
                      1e-5);
  });
}
#endif

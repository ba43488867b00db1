// Particles: Lennard-Jones forces from lists of neighbours, with a cut-off.

enum { NEIGHBOURS = 64 };

#if DEVICE_CODE
__global__ void molecules(GLOBAL float4* force, GLOBAL const float4* place,
                          GLOBAL const int* neighbours, int n) {
  int i = GLOBAL_X;
  if (i >= n)
    return;
  float4 self = place[i];
  float x = 0.0f, y = 0.0f, z = 0.0f;
  for (int k = 0; k < NEIGHBOURS; ++k) {
    float4 other = place[neighbours[k * n + i]];
    float dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z;
    float r2 = dx * dx + dy * dy + dz * dz + 1.0f;
    if (r2 < 9.0f) {
      float inverse = 1.0f / r2, sixth = inverse * inverse * inverse;
      float push = inverse * sixth * (2.0f * sixth - 1.0f);
      x += dx * push;
      y += dy * push;
      z += dz * push;
    }
  }
  force[i] = make_float4(x, y, z, 0.0f);
}
#endif

#if HOST_CODE
WORKLOAD(molecules) {
  const int n = 60013;
  std::vector<float4> place(n);
  for (float4& p : place)
    p = {bench.uniform<float>(0, 3), bench.uniform<float>(0, 3), bench.uniform<float>(0, 3), 0};
  std::vector<int> neighbours(NEIGHBOURS * n);
  for (size_t k = 0; k < neighbours.size(); ++k)
    neighbours[k] = (k + bench.uniform<int>(1, 500)) % n;
  const auto d_place = bench.input(place), d_force = bench.output<float4>(n);
  const auto d_neighbours = bench.input(neighbours);
  bench.time([&] {
    LAUNCH(molecules, blocks(n, 128), 128, d_force.ptr, d_place.ptr, d_neighbours.ptr, n);
  });
  const auto force = bench.read(d_force);
  bench.sample(n, 5000, [&](int i) {
    double want = 0;
    for (int k = 0; k < NEIGHBOURS; ++k) {
      const float4 a = place[i], b = place[neighbours[k * n + i]];
      const double r2 = std::pow(std::hypot(a.x - b.x, a.y - b.y, a.z - b.z), 2) + 1;
      want += r2 < 9 ? (a.x - b.x + 2 * (a.y - b.y) + 3 * (a.z - b.z)) *
                           (2 * std::pow(r2, -7) - std::pow(r2, -4))
                     : 0;
    }
    // A neighbour just at the cut-off may fall either way.
    bench.expect_near(force[i].x + 2 * force[i].y + 3 * force[i].z, want, 2e-3);
  });
}
#endif

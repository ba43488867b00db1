// Particles: a step in time for an array of structures, with walls that reflect.

typedef struct {
  float x, y, z, vx, vy, vz;
} Particle;

#if DEVICE_CODE
__global__ void drift(GLOBAL Particle* particles, float step, int n) {
  int i = GLOBAL_X;
  if (i >= n)
    return;
  Particle p = particles[i];
  p.vz -= 10.0f * step;
  p.x += p.vx * step;
  p.y += p.vy * step;
  p.z += p.vz * step;
  if (p.z < 0.0f) {
    p.z = -p.z;
    p.vz = -p.vz;
  }
  particles[i] = p;
}
#endif

#if HOST_CODE
WORKLOAD(drift) {
  const int n = 2000003;
  const auto any = [&] { return bench.uniform<float>(0, 1); };
  std::vector<Particle> before(n);
  for (Particle& p : before)
    p = {any(), any(), any(), any(), any(), any()};
  const auto d_particles = bench.inout(before);
  bench.time([&] { LAUNCH(drift, blocks(n, 256), 256, d_particles.ptr, 0.25f, n); });
  const auto after = bench.read(d_particles);
  for (int i = 0; i < n; ++i) {
    const Particle &a = before[i], &b = after[i];
    bench.expect_near(b.x + 2 * b.y, a.x + a.vx / 4 + 2 * a.y + a.vy / 2, 1e-5);
    bench.expect_near(b.z, std::fabs(a.z + (a.vz - 2.5) / 4), 1e-5);
    bench.expect_near(b.vx + 2 * b.vy + std::fabs(b.vz), a.vx + 2 * a.vy + 2.5 - a.vz, 1e-5);
  }
}
#endif

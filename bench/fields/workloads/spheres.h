// Ray tracing: the nearest of many spheres for each pixel, and whether that point is in shadow.

#if DEVICE_CODE
__device__ float reach(float4 sphere, float x, float y, float z, float dx, float dy, float dz) {
  float cx = sphere.x - x, cy = sphere.y - y, cz = sphere.z - z;
  float along = cx * dx + cy * dy + cz * dz;
  float gap = sphere.w * sphere.w - (cx * cx + cy * cy + cz * cz - along * along);
  return gap < 0.0f ? -1.0f : along - sqrtf(gap);
}

__global__ void spheres(GLOBAL float* picture, GLOBAL const float4* scene, int count, int size) {
  int column = GLOBAL_X, row = GLOBAL_Y;
  float u = (float)column / size - 0.5f, v = (float)row / size - 0.5f;
  float dz = rsqrtf(u * u + v * v + 1.0f), dx = u * dz, dy = v * dz;
  float nearest = 100.0f;
  for (int k = 0; k < count; ++k) {
    float t = reach(scene[k], 0.0f, 0.0f, 0.0f, dx, dy, dz);
    if (t > 0.0f && t < nearest)
      nearest = t;
  }
  float shade = nearest;
  for (int k = 0; k < count; ++k)
    if (nearest < 100.0f &&
        reach(scene[k], dx * nearest, dy * nearest, dz * nearest, 0.0f, 1.0f, 0.0f) > 0.05f)
      shade = nearest / 2;
  picture[row * size + column] = shade;
}
#endif

#if HOST_CODE
WORKLOAD(spheres) {
  const int size = 768, count = 64, samples = 20000;
  std::vector<float4> scene(count);
  for (float4& s : scene)
    s = {bench.uniform<float>(-3, 3), bench.uniform<float>(-3, 3), bench.uniform<float>(5, 9),
         bench.uniform<float>(0.2, 0.6)};
  const auto d_scene = bench.input(scene);
  const auto d_picture = bench.output<float>(size * size);
  const dim3 grid(size / 16, size / 16), block(16, 16);
  bench.time([&] { LAUNCH(spheres, grid, block, d_picture.ptr, d_scene.ptr, count, size); });
  const auto picture = bench.read(d_picture);
  const auto first_hit = [&](double x, double y, double z, double dx, double dy, double dz,
                             double least) {
    double nearest = 100;
    for (const float4& s : scene) {
      const double along = (s.x - x) * dx + (s.y - y) * dy + (s.z - z) * dz;
      const double miss =
          std::hypot(x + along * dx - s.x, y + along * dy - s.y, z + along * dz - s.z);
      if (const double t = along - std::sqrt(s.w * s.w - miss * miss); t > least)
        nearest = std::min(nearest, t);
    }
    return nearest;
  };
  // Rays that graze a sphere may fall either way.
  int different = 0;
  bench.sample(size * size, samples, [&](int i) {
    const int row = i / size;
    const double u = double(i % size) / size - 0.5, v = double(row) / size - 0.5,
                 w = 1 / std::hypot(u, v, 1);
    const double t = first_hit(0, 0, 0, u * w, v * w, w, 0);
    const bool is_shaded = t < 100 && first_hit(u * w * t, v * w * t, w * t, 0, 1, 0, 0.05) < 100;
    different += !(std::fabs(picture[i] - (is_shaded ? t / 2 : t)) < 0.01);
  });
  bench.expect(different < samples / 1000, "wrong picture");
}
#endif

// Neural networks: a 3x3 convolution with padding and a rectifier, one thread for each output.

#if DEVICE_CODE
__global__ void convolution(GLOBAL float* out, GLOBAL const float* in, GLOBAL const float* weights,
                            int channels, int size) {
  int i = GLOBAL_X;
  int x = i % size, y = i / size % size, filter = i / (size * size);
  if (filter >= channels)
    return;
  float sum = 0.0f;
  for (int c = 0; c < channels; ++c)
    for (int dy = 0; dy < 3; ++dy)
      for (int dx = 0; dx < 3; ++dx) {
        int u = x + dx - 1, v = y + dy - 1;
        if (u >= 0 && u < size && v >= 0 && v < size)
          sum += in[(c * size + v) * size + u] * weights[(filter * channels + c) * 9 + dy * 3 + dx];
      }
  out[i] = fmaxf(sum, 0.0f);
}
#endif

#if HOST_CODE
WORKLOAD(convolution) {
  const int channels = 24, size = 112, n = channels * size * size;
  const auto in = bench.random<float>(n, -1, 1),
             weights = bench.random<float>(channels * channels * 9, -1, 1);
  const auto d_in = bench.input(in), d_weights = bench.input(weights),
             d_out = bench.output<float>(n);
  bench.time([&] {
    LAUNCH(convolution, blocks(n, 256), 256, d_out.ptr, d_in.ptr, d_weights.ptr, channels, size);
  });
  const auto out = bench.read(d_out);
  bench.sample(n, 20000, [&](int i) {
    double sum = 0;
    for (int k = 0; k < channels * 9; ++k) {
      const int u = i % size + k % 3 - 1, v = i / size % size + k / 3 % 3 - 1;
      if (std::min(u, v) >= 0 && std::max(u, v) < size)
        sum += double(in[(k / 9 * size + v) * size + u]) *
               weights[i / (size * size) * channels * 9 + k];
    }
    bench.expect_near(out[i], std::max(sum, 0.0), 1e-4);
  });
}
#endif

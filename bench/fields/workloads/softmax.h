// Neural networks: a softmax with one block for each row, and two reductions in shared memory.

enum { SOFTMAX_BLOCK = 256 };

#if DEVICE_CODE
__global__ void softmax(GLOBAL float* out, GLOBAL const float* in, int width) {
  __shared__ float partial[SOFTMAX_BLOCK];
  int t = threadIdx.x, start = blockIdx.x * width;
  float top = -1e30f, sum = 0.0f;
  for (int k = t; k < width; k += SOFTMAX_BLOCK)
    top = fmaxf(top, in[start + k]);
  partial[t] = top;
  for (int gap = SOFTMAX_BLOCK / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (t < gap)
      partial[t] = fmaxf(partial[t], partial[t + gap]);
  }
  __syncthreads();
  top = partial[0];
  __syncthreads();
  for (int k = t; k < width; k += SOFTMAX_BLOCK)
    sum += expf(in[start + k] - top);
  partial[t] = sum;
  for (int gap = SOFTMAX_BLOCK / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (t < gap)
      partial[t] += partial[t + gap];
  }
  __syncthreads();
  for (int k = t; k < width; k += SOFTMAX_BLOCK)
    out[start + k] = expf(in[start + k] - top) / partial[0];
}
#endif

#if HOST_CODE
WORKLOAD(softmax) {
  const int rows = 4000, width = 1000;
  const auto in = bench.random<float>(rows * width, -5, 5);
  const auto d_in = bench.input(in), d_out = bench.output<float>(in.size());
  bench.time([&] { LAUNCH(softmax, rows, SOFTMAX_BLOCK, d_out.ptr, d_in.ptr, width); });
  const auto out = bench.read(d_out);
  bench.sample(rows, 200, [&](int row) {
    double sum = 0;
    for (int k = row * width; k < (row + 1) * width; ++k)
      sum += std::exp(double(in[k]));
    for (int k = row * width; k < (row + 1) * width; ++k)
      bench.expect_near(out[k] * sum / std::exp(double(in[k])), 1, 1e-5);
  });
}
#endif

// Correct kernels for `mutations` to break, in the speed suite's dialect. Each runs as 4 blocks of
// 64 threads. `in` holds 0 to 255, `sums` 16 zeros, and `out` 256 words that were never written.

KERNEL(reverse) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  tile[t] = in[GLOBAL_X];
  __syncthreads();
  out[GLOBAL_X] = tile[63 - t];
}

KERNEL(tree_sum) {
  __shared__ int partial[64];
  int t = threadIdx.x;
  partial[t] = in[GLOBAL_X];
  __syncthreads();
  for (int stride = 32; stride > 0; stride /= 2) {
    if (t < stride)
      partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = partial[0];
}

KERNEL(stepping_scan) {
  __shared__ int row[64];
  int t = threadIdx.x;
  row[t] = in[GLOBAL_X];
  for (int step = 1; step < 64; step *= 2) {
    __syncthreads();
    int earlier = 0;
    if (t >= step)
      earlier = row[t - step];
    __syncthreads();
    row[t] += earlier;
  }
  out[GLOBAL_X] = row[t];
}

KERNEL(sweeping_scan) {
  __shared__ int tree[64];
  int t = threadIdx.x;
  tree[t] = in[GLOBAL_X];
  for (int step = 1; step < 64; step *= 2) {
    __syncthreads();
    if ((t + 1) % (2 * step) == 0)
      tree[t] += tree[t - step];
  }
  for (int step = 16; step > 0; step /= 2) {
    __syncthreads();
    if ((t + 1) % (2 * step) == 0 && t + step < 64)
      tree[t + step] += tree[t];
  }
  __syncthreads();
  out[GLOBAL_X] = tree[t];
}

KERNEL(histogram) {
  __shared__ int counts[16];
  int t = threadIdx.x;
  if (t < 16)
    counts[t] = 0;
  __syncthreads();
  atomicAdd(&counts[in[GLOBAL_X] % 16], 1);
  __syncthreads();
  if (t < 16)
    atomicAdd(&sums[t], counts[t]);
}

KERNEL(padded_transpose) {
  __shared__ int tile[8][9];
  int x = threadIdx.x % 8, y = threadIdx.x / 8;
  tile[y][x] = in[GLOBAL_X];
  __syncthreads();
  out[GLOBAL_X] = tile[x][y];
}

KERNEL(tiled_product) {
  __shared__ int left[8][8];
  __shared__ int right[8][8];
  int x = threadIdx.x % 8, y = threadIdx.x / 8;
  int column = blockIdx.x % 2 * 8 + x, row = blockIdx.x / 2 * 8 + y;
  int sum = 0;
  for (int base = 0; base < 16; base += 8) {
    left[y][x] = in[row * 16 + base + x];
    right[y][x] = in[(base + y) * 16 + column];
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * 16 + column] = sum;
}

KERNEL(halo) {
  __shared__ int line[66];
  int t = threadIdx.x, i = GLOBAL_X;
  line[t + 1] = in[i];
  if (t == 0)
    line[0] = i > 0 ? in[i - 1] : 0;
  if (t == 63)
    line[65] = i < 255 ? in[i + 1] : 0;
  __syncthreads();
  out[i] = line[t] + line[t + 1] + line[t + 2];
}

KERNEL(bitonic_sort) {
  __shared__ int keys[64];
  int t = threadIdx.x;
  keys[t] = in[GLOBAL_X] * 37 % 64;
  for (int size = 2; size <= 64; size *= 2)
    for (int gap = size / 2; gap > 0; gap /= 2) {
      __syncthreads();
      int own = keys[t], other = keys[t ^ gap];
      __syncthreads();
      keys[t] = ((t & size) == 0) == ((t & gap) == 0) ? min(own, other) : max(own, other);
    }
  out[GLOBAL_X] = keys[t];
}

KERNEL(compaction) {
  __shared__ int kept[64];
  __shared__ int count, first;
  int t = threadIdx.x;
  if (t == 0)
    count = 0;
  __syncthreads();
  if (in[GLOBAL_X] % 3 == 0)
    kept[atomicAdd(&count, 1)] = t;
  __syncthreads();
  if (t == 0)
    first = atomicAdd(&sums[0], count);
  __syncthreads();
  if (t < count)
    out[first + t] = kept[t];
}

KERNEL(private_counts) {
  int counts[4];
  int best = 0;
  for (int k = 0; k < 4; ++k)
    counts[k] = 0;
  for (int k = 0; k < 8; ++k)
    counts[in[(GLOBAL_X + k * k) % 256] % 4] += 1;
  for (int k = 0; k < 4; ++k)
    if (counts[k] > best)
      best = counts[k];
  out[GLOBAL_X] = best;
}

KERNEL(running_total) {
  int i = GLOBAL_X;
  out[i] = 0;
  for (int k = 0; k <= i; k += 16)
    out[i] += in[k];
}

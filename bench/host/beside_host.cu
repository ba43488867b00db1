// Heddle beside plain C++ on the same cores. Each line gives the best milliseconds of both, and how
// many times faster Heddle was.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

namespace {

constexpr int count = 1 << 24;
constexpr int block_threads = 256;
bool all_right = true;

template <class Prepare, class Work> double milliseconds(Prepare prepare, Work work) {
  prepare();
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  all_right &= cudaDeviceSynchronize() == cudaSuccess;
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// The two take turns, for long enough that a hot kernel's final code is in use.
template <class Theirs, class Ours, class Check, class Prepare = void (*)()>
void compare(const char* name, Theirs theirs, Ours ours, Check agree, Prepare prepare = [] {}) {
  constexpr double least_total = 4000;
  double their_best = INFINITY, our_best = INFINITY;
  double total = 0;
  for (int round = 0; total < least_total || round < 5; ++round) {
    const double their_time = milliseconds(prepare, theirs), our_time = milliseconds([] {}, ours);
    their_best = std::min(their_best, their_time);
    our_best = std::min(our_best, our_time);
    total += their_time + our_time;
  }
  const bool is_right = agree();
  all_right &= is_right;
  std::printf("%-34s %8.2f %8.2f %6.2f %s\n", name, their_best, our_best, their_best / our_best,
              is_right ? "ok" : "FAIL");
  std::fflush(stdout);
}

template <class T> T* address(thrust::device_vector<T>& values) { return values.data().get(); }

template <class T> bool equal(const std::vector<T>& host, const thrust::device_vector<T>& device) {
  std::vector<T> copy(device.size());
  thrust::copy(device.begin(), device.end(), copy.begin());
  return copy == host;
}

__global__ void triad(float* a, const float* b, const float* c, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    a[i] = b[i] + 2 * c[i];
}

void compare_triad() {
  // Both sides use the same arrays, which have huge pages.
  thrust::device_vector<float> out(count), ones(count, 1), twos(count, 2);
  float* a = address(out);
  const float *b = address(ones), *c = address(twos);
  const auto loop = [=] {
#pragma omp parallel for simd schedule(static)
    for (int i = 0; i < count; ++i)
      a[i] = b[i] + 2 * c[i];
  };
  const auto launch = [=] { triad<<<count / block_threads, block_threads>>>(a, b, c, count); };
  compare("triad / OpenMP", loop, launch, [&] {
    thrust::fill(out.begin(), out.end(), 0);
    launch();
    return equal(std::vector<float>(count, 5), out);
  });
}

__global__ void sum_in_shared(int* sums, const int* in) {
  __shared__ int partial[block_threads];
  partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
    if (threadIdx.x < stride)
      partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = partial[0];
}

__device__ int warp_sum(int value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(~0U, value, distance);
  return value;
}

__global__ void sum_by_shuffles(int* sums, const int* in) {
  __shared__ int partial[32];
  int sum = warp_sum(in[blockIdx.x * blockDim.x + threadIdx.x]);
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32)
    sum = warp_sum(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = sum;
}

void compare_algorithms() {
  std::vector<int> small(count), keys(count), result(count);
  std::mt19937 random(1);
  std::generate(small.begin(), small.end(), [&] { return random() % 100; });
  std::generate(keys.begin(), keys.end(), random);
  thrust::device_vector<int> input = small, output(count);

  const int blocks = count / block_threads;
  thrust::device_vector<int> by_tree(blocks), by_shuffles(blocks);
  compare(
      "shuffles / a tree in shared memory",
      [&] { sum_in_shared<<<blocks, block_threads>>>(address(by_tree), address(input)); },
      [&] { sum_by_shuffles<<<blocks, block_threads>>>(address(by_shuffles), address(input)); },
      [&] { return by_tree == by_shuffles; });

  int their_sum = 0, our_sum = 0;
  compare(
      "thrust::reduce / std", [&] { their_sum = std::reduce(small.begin(), small.end()); },
      [&] { our_sum = thrust::reduce(input.begin(), input.end()); },
      [&] { return their_sum == our_sum; });
  compare(
      "thrust::inclusive_scan / std",
      [&] { std::inclusive_scan(small.begin(), small.end(), result.begin()); },
      [&] { thrust::inclusive_scan(input.begin(), input.end(), output.begin()); },
      [&] { return equal(result, output); });
  compare(
      "thrust::sort / std", [&] { std::sort(result.begin(), result.end()); },
      [&] { thrust::sort(output.begin(), output.end()); }, [&] { return equal(result, output); },
      [&] { output = result = keys; });
}

} // namespace

int main() {
  compare_triad();
  compare_algorithms();
  return all_right ? 0 : 1;
}

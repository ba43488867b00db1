// OpenMP has no sort. Its scan and select take two passes, with a share for each thread.
#include "contender.h"

#include <algorithm>
#include <numeric>
#include <vector>

extern "C" void omp_set_num_threads(int count);

namespace bench {
namespace {

/// Calls `second` for each share, with the sum of what `first` gave for the earlier ones.
template <class First, class Second>
std::uint32_t in_two_passes(int shares, First first, Second second) {
  const auto start = [&](long share) -> int { return elements * share / shares; };
  std::vector<std::uint32_t> before(shares + 1);
#pragma omp parallel for
  for (int share = 0; share < shares; ++share)
    before[share + 1] = first(start(share), start(share + 1));
  std::partial_sum(before.begin(), before.end(), before.begin());
#pragma omp parallel for
  for (int share = 0; share < shares; ++share)
    second(start(share), start(share + 1), before[share]);
  return before.back();
}

double stream_triad(Data data) {
#pragma omp parallel for simd
  for (int i = 0; i < elements; ++i)
    data.reals[i] = triad(data.a[i], data.b[i]);
  return 0;
}

double stencil(Data data) {
#pragma omp parallel for
  for (int y = 1; y < side - 1; ++y) {
    const float* row = data.a + y * side;
    float* out = data.reals + y * side;
#pragma omp simd
    for (int x = 1; x < side - 1; ++x)
      out[x] = five_points(row[x - side], row[x - 1], row[x], row[x + 1], row[x + side]);
  }
  return 0;
}

double black_scholes(Data data) {
#pragma omp parallel for simd
  for (int i = 0; i < elements; ++i)
    data.reals[i] = call_price(data.a[i], data.b[i]);
  return 0;
}

double mandelbrot(Data data) {
#pragma omp parallel for schedule(dynamic)
  for (int y = 0; y < fractal_side; ++y)
    for (int x = 0; x < fractal_side; ++x)
      data.words[y * fractal_side + x] = escape_time(y, x);
  return 0;
}

double nbody(Data data) {
  const Body* all = data.all_bodies();
#pragma omp parallel for
  for (int i = 0; i < bodies; ++i) {
    float x = 0, y = 0, z = 0;
#pragma omp simd reduction(+ : x, y, z)
    for (int other = 0; other < bodies; ++other)
      attract(all[i], all[other], x, y, z);
    data.pulls()[i] = {x, y, z, 0};
  }
  return 0;
}

double sum(Data data) {
  float total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (int i = 0; i < elements; ++i)
    total += data.a[i];
  return total;
}

double scan(Data data, int threads) {
  in_two_passes(
      threads,
      [=](int first, int end) { return std::accumulate(data.keys + first, data.keys + end, 0U); },
      [=](int first, int end, std::uint32_t total) {
        std::inclusive_scan(data.keys + first, data.keys + end, data.words + first, std::plus(),
                            total);
      });
  return 0;
}

double select(Data data, int threads) {
  return in_two_passes(
      threads,
      [=](int first, int end) {
        return std::count_if(data.keys + first, data.keys + end,
                             [](std::uint32_t key) { return is_wanted(key); });
      },
      [=](int first, int end, std::uint32_t place) {
        std::copy_if(data.keys + first, data.keys + end, data.words + place,
                     [](std::uint32_t key) { return is_wanted(key); });
      });
}

double histogram(Data data) {
  std::uint32_t counts[bins]{};
#pragma omp parallel for reduction(+ : counts)
  for (int i = 0; i < elements; ++i)
    ++counts[bin_of(data.keys[i])];
  std::copy(counts, counts + bins, data.words);
  return 0;
}

} // namespace

Contender with_openmp(Data data, int threads) {
  omp_set_num_threads(threads);
  using std::bind_front;
  return {{"triad", bind_front(stream_triad, data)},
          {"stencil", bind_front(stencil, data)},
          {"black_scholes", bind_front(black_scholes, data)},
          {"mandelbrot", bind_front(mandelbrot, data)},
          {"nbody", bind_front(nbody, data)},
          {"sum", bind_front(sum, data)},
          {"scan", bind_front(scan, data, threads)},
          {"select", bind_front(select, data, threads)},
          {"histogram", bind_front(histogram, data)}};
}

} // namespace bench

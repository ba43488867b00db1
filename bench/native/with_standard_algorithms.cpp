// The parallel algorithms of libstdc++, which run on oneTBB. They have no histogram.
#include "contender.h"

#include <algorithm>
#include <execution>
#include <numeric>
#include <tbb/global_control.h>
#include <vector>

namespace bench {
namespace {

using std::execution::par_unseq;

/// `work` gives nothing.
template <class Work> std::function<double()> plain(const Work& work) {
  return [work] {
    work();
    return 0.0;
  };
}

template <class Body> std::function<double()> for_each_index(int first, int end, Body body) {
  std::vector<int> indices(end - first);
  std::iota(indices.begin(), indices.end(), first);
  return plain([=] { std::for_each(par_unseq, indices.begin(), indices.end(), body); });
}

template <class Formula> std::function<double()> for_each_pair(Data data, Formula formula) {
  return plain(
      [=] { std::transform(par_unseq, data.a, data.a + elements, data.b, data.reals, formula); });
}

} // namespace

Contender with_standard_algorithms(Data data, int threads) {
  static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return {
      {"triad", for_each_pair(data, [](float a, float b) { return triad(a, b); })},
      {"stencil", for_each_index(1, side - 1,
                                 [=](int y) {
                                   const float* row = data.a + y * side;
                                   for (int x = 1; x < side - 1; ++x)
                                     data.reals[y * side + x] =
                                         five_points(row[x - side], row[x - 1], row[x], row[x + 1],
                                                     row[x + side]);
                                 })},
      {"black_scholes", for_each_pair(data, [](float a, float b) { return call_price(a, b); })},
      {"mandelbrot", for_each_index(0, fractal_side,
                                    [=](int y) {
                                      for (int x = 0; x < fractal_side; ++x)
                                        data.words[y * fractal_side + x] = escape_time(y, x);
                                    })},
      {"nbody",
       for_each_index(0, bodies, [=](int i) { data.pulls()[i] = pull_on(i, data.all_bodies()); })},
      {"sum", [=] { return std::reduce(par_unseq, data.a, data.a + elements, 0.0F); }},
      {"scan",
       plain([=] { std::inclusive_scan(par_unseq, data.keys, data.keys + elements, data.words); })},
      {"sort", plain([=] { std::sort(par_unseq, data.words, data.words + elements); })},
      {"select",
       [=] {
         return std::copy_if(par_unseq, data.keys, data.keys + elements, data.words,
                             [](std::uint32_t key) { return is_wanted(key); }) -
                data.words;
       }},
  };
}

} // namespace bench

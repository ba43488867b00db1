// Times the array workloads that `beside-peers` times in NumPy and JAX, and checks each result
// against plain loops in double precision. Prints a name and milliseconds for each.
//
//   arrays [NAME...]     some of the workloads
//   arrays --overheads   small expressions, compiling, and OpenBLAS called directly

#include <heddle/array.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <functional>
#include <numeric>

namespace {

namespace xp = heddle::arrays;
using xp::Array;
using xp::Index;
using xp::newaxis;
using xp::slice;
using xp::whole;

constexpr Index n = 1 << 24;
constexpr Index side = 4096;

using Inputs = std::vector<Array>;
using Values = std::vector<std::vector<float>>;

struct Workload {
  std::string name;
  std::vector<xp::Shape> shapes;
  std::function<Array(const Inputs&)> compute;
  /// One element of the result.
  std::function<double(const Values&, Index)> expected;
  double tolerance = 1e-5;
};

double sum_of(Index count, auto term) {
  double total = 0;
  for (Index k = 0; k < count; ++k)
    total += term(k);
  return total;
}

template <class T> T chain(const T& a, const T& b, const T& c) {
  using std::sqrt;
  return (a * b + c) * (a - 0.5) / (b + 2) + sqrt(c);
}

template <class T> T haversine(const T& latitude, const T& longitude) {
  using std::asin, std::cos, std::pow, std::sin, std::sqrt;
  const T h =
      pow(sin((latitude - 0.7) / 2), 2) + 0.76 * cos(latitude) * pow(sin((longitude - 0.2) / 2), 2);
  return 12742 * asin(sqrt(h));
}

Array softmax_rows(const Array& m) {
  const Array e = exp(m - max(m, {.axis = 1, .keep = true}));
  return e / sum(e, {.axis = 1, .keep = true});
}

double standardised(const std::vector<float>& m, Index at) {
  const auto column = [&](Index row) { return m[row * side + at % side]; };
  const double mean = sum_of(side, column) / side;
  return (m[at] - mean) /
         std::sqrt(sum_of(side, [&](Index row) { return std::pow(column(row) - mean, 2); }) / side);
}

double nearest_centre(const Values& in, Index point) {
  std::vector<double> distances(32);
  for (Index centre = 0; centre < 32; ++centre)
    distances[centre] = sum_of(
        16, [&](Index k) { return std::pow(in[0][point * 16 + k] - in[1][centre * 16 + k], 2); });
  return std::ranges::min_element(distances) - distances.begin();
}

const std::vector<Workload> workloads{
    {"chain",
     {n, n, n},
     [](const Inputs& in) { return chain(in[0], in[1], in[2]); },
     [](const Values& in, Index i) { return chain<double>(in[0][i], in[1][i], in[2][i]); }},
    {"haversine",
     {n / 4, n / 4},
     [](const Inputs& in) { return haversine(in[0], in[1]); },
     [](const Values& in, Index i) { return haversine<double>(in[0][i], in[1][i]); }},
    {"squared_error",
     {n, n},
     [](const Inputs& in) { return sum(pow(in[0] - in[1], 2)); },
     [](const Values& in, Index) {
       return sum_of(n, [&](Index i) { return std::pow(in[0][i] - in[1][i], 2); });
     }},
    {"softmax_rows",
     {{side, side}},
     [](const Inputs& in) { return softmax_rows(in[0]); },
     [](const Values& in, Index i) {
       return 1 /
              sum_of(side, [&](Index k) { return std::exp(in[0][i - i % side + k] - in[0][i]); });
     },
     1e-9},
    {"standardise_columns",
     {{side, side}},
     [](const Inputs& in) {
       return (in[0] - mean(in[0], {.axis = 0})) / xp::std(in[0], {.axis = 0});
     },
     [](const Values& in, Index i) { return standardised(in[0], i); }},
    {"heat_step",
     {{side, side}},
     [](const Inputs& in) {
       const Array& m = in[0];
       const xp::Slice inner = slice(1, -1);
       return 0.25 * (m(slice({}, -2), inner) + m(slice(2, {}), inner) + m(inner, slice({}, -2)) +
                      m(inner, slice(2, {})));
     },
     [](const Values& in, Index i) {
       const float* centre = &in[0][(i / (side - 2) + 1) * side + i % (side - 2) + 1];
       return 0.25 * (centre[-side] + centre[side] + centre[-1] + centre[1]);
     }},
    {"nearest_centre",
     {{100'000, 16}, {32, 16}},
     [](const Inputs& in) {
       return argmin(sum(pow(in[0](whole, newaxis) - in[1](newaxis), 2), {.axis = 2}), {.axis = 1});
     },
     nearest_centre},
    {"add_transposed",
     {{side, side}},
     [](const Inputs& in) { return in[0] + in[0].T(); },
     [](const Values& in, Index i) { return in[0][i] + in[0][i % side * side + i / side]; }},
    {"running_sum",
     {n},
     [](const Inputs& in) { return cumulative_sum(in[0]); },
     [](const Values& in, Index i) {
       return std::reduce(in[0].begin(), in[0].begin() + i + 1, 0.0);
     }},
    {"sort",
     {n / 4},
     [](const Inputs& in) { return sort(in[0]); },
     [sorted = std::vector<float>()](const Values& in, Index i) mutable {
       if (sorted.empty())
         std::ranges::sort(sorted = in[0]);
       return sorted[i];
     },
     0},
    {"dense_layer",
     {{1024, 1024}, {1024, 1024}},
     [](const Inputs& in) { return maximum(matmul(in[0], in[1]) + 1, 0); },
     [](const Values& in, Index i) {
       return 1 + sum_of(1024, [&](Index k) {
                return in[0][i - i % 1024 + k] * in[1][k * 1024 + i % 1024];
              });
     }},
};

double milliseconds_of(const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// The best of five runs after a first, as for the peers.
double best_of(const std::function<void()>& run) {
  run();
  double best = INFINITY;
  for (int time = 0; time < 5; ++time)
    best = std::min(best, milliseconds_of(run));
  return best;
}

Inputs random_inputs(const std::vector<xp::Shape>& shapes) {
  xp::Generator generator(1);
  Inputs inputs;
  for (const xp::Shape& shape : shapes)
    inputs.push_back(generator.uniform(shape, xp::float32).wait());
  return inputs;
}

/// Looks at both ends, and at elements spread between them.
bool is_right(const Workload& workload, const Inputs& inputs) {
  Values values;
  for (const Array& input : inputs)
    values.push_back(input.to_vector<float>());
  const std::vector<float> result = workload.compute(inputs).to_vector<float>();
  const Index last = std::ssize(result) - 1;
  for (Index sample = 0, samples = std::min<Index>(last, 199); sample <= samples; ++sample) {
    const Index i = sample == 0 ? 0 : sample * last / samples;
    const double expected = workload.expected(values, i);
    if (!(std::abs(result[i] - expected) <= workload.tolerance * (1 + std::abs(expected)))) {
      std::fprintf(stderr, "%s: element %ld is %.9g, not %.9g\n", workload.name.c_str(), i,
                   result[i], expected);
      return false;
    }
  }
  return true;
}

/// The dense layer on the host's memory, in turns with Heddle's.
void compare_with_blas() {
  const Workload& layer = workloads.back();
  const Inputs inputs = random_inputs(layer.shapes);
  const std::vector<float> a = inputs[0].to_vector<float>();
  const std::vector<float> b = inputs[1].to_vector<float>();
  std::vector<float> c(a.size());
  void* library = ::dlopen("libopenblas.so.0", RTLD_NOW);
  const auto gemm = reinterpret_cast<void (*)(int, int, int, int, int, int, float, const float*,
                                              int, const float*, int, float, float*, int)>(
      library ? ::dlsym(library, "cblas_sgemm") : nullptr);
  if (!gemm) {
    std::fputs("the dense layer cannot be compared: OpenBLAS is not installed\n", stderr);
    std::exit(1);
  }
  constexpr int by_rows = 101;
  constexpr int as_it_is = 111;
  double direct = INFINITY;
  double own = INFINITY;
  for (int turn = 0; turn < 8; ++turn) {
    direct = std::min(direct, best_of([&] {
                        gemm(by_rows, as_it_is, as_it_is, 1024, 1024, 1024, 1, a.data(), 1024,
                             b.data(), 1024, 0, c.data(), 1024);
                        for (float& value : c)
                          value = std::max(value + 1, 0.0F);
                      }));
    own = std::min(own, best_of([&] { layer.compute(inputs).wait(); }));
  }
  std::printf("dense_layer_direct\t%.2f\ndense_layer\t%.2f\n", direct, own);
}

void measure_overheads() {
  const Inputs in = random_inputs({100, 100, 100, {10, 10}});
  const std::pair<const char*, std::function<void()>> expressions[] = {
      {"multiply_add", [&] { (in[0] * in[1] + 2).wait(); }},
      {"chain", [&] { chain(in[0], in[1], in[2]).wait(); }},
      {"haversine", [&] { haversine(in[0], in[1]).wait(); }},
      {"squared_error", [&] { sum(pow(in[0] - in[1], 2)).wait(); }},
      {"softmax_rows", [&] { softmax_rows(in[3]).wait(); }}};
  for (const auto& [name, run] : expressions) {
    std::printf("first_%s\t%.1f\n", name, milliseconds_of(run));
    constexpr int repeats = 10'000;
    const double all = best_of([&] {
      for (int time = 0; time < repeats; ++time)
        run();
    });
    std::printf("cached_%s\t%.5f\n", name, all / repeats);
  }
  compare_with_blas();
}

} // namespace

int main(int count, char** arguments) {
  const std::vector<std::string> names(arguments + 1, arguments + count);
  if (names == std::vector<std::string>{"--overheads"}) {
    measure_overheads();
    return 0;
  }
  for (const std::string& name : names)
    if (std::ranges::count(workloads, name, &Workload::name) == 0) {
      std::fprintf(stderr, "there is no workload '%s'\n", name.c_str());
      return 2;
    }
  for (const Workload& workload : workloads) {
    if (!names.empty() && std::ranges::count(names, workload.name) == 0)
      continue;
    const Inputs inputs = random_inputs(workload.shapes);
    if (!is_right(workload, inputs))
      return 1;
    std::printf("%s\t%.2f\n", workload.name.c_str(),
                best_of([&] { workload.compute(inputs).wait(); }));
    std::fflush(stdout);
  }
}

// Prints a line for each workload: its name, Heddle's milliseconds, and the best peer's. Arguments
// pick workloads. It fails if Heddle and a peer disagree.
#include "contender.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <heddle/heddle.h>
#include <thread>

namespace bench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Outcome {
  double result;
  std::vector<float> reals;
  std::vector<std::uint32_t> words;
};

Outcome outcome_of(const std::function<double()>& work, Data data) {
  std::fill_n(data.reals, elements, 0.0F);
  std::copy_n(data.keys, elements, data.words);
  const double result = work();
  return {result, {data.reals, data.reals + elements}, {data.words, data.words + elements}};
}

bool agree(const Outcome& left, const Outcome& right, const std::string& name) {
  // Floats differ by the order of sums, and a fractal's edge by where products are fused.
  const auto is_close = [](double x, double y) {
    return std::abs(x - y) <= 1e-3 * (1 + std::abs(x));
  };
  const auto allowed = name == "mandelbrot" ? fractal_side * fractal_side / 100 : 0;
  int differing = 0;
  for (int i = 0; i < elements; ++i)
    differing += left.words[i] != right.words[i];
  return differing <= allowed &&
         std::ranges::equal(left.reals, right.reals,
                            [&](float x, float y) {
                              return name == "nbody" ? is_close(x / 100, y / 100) : is_close(x, y);
                            }) &&
         (name == "sum" ? is_close(left.result, right.result) : left.result == right.result);
}

double best_milliseconds(const std::function<double()>& work, Data data, bool needs_keys) {
  std::this_thread::sleep_for(250ms); // The last contender's threads stop spinning.
  std::chrono::duration<double, std::milli> best = 1h;
  for (const auto end = Clock::now() + 250ms; Clock::now() < end;) {
    if (needs_keys)
      std::copy_n(data.keys, elements, data.words);
    const auto start = Clock::now();
    work();
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  return best.count();
}

bool compare(const std::string& name, const std::vector<Contender>& contenders, Data data) {
  const Outcome own = outcome_of(contenders[0].at(name), data);
  for (const Contender& peer : contenders)
    if (peer.contains(name) && !agree(own, outcome_of(peer.at(name), data), name)) {
      std::fprintf(stderr, "%s: contender %td disagrees with Heddle\n", name.c_str(),
                   &peer - contenders.data());
      return false;
    }
  double best[2] = {INFINITY, INFINITY};
  for (int round = 0; round < 6; ++round)
    for (const Contender& contender : contenders)
      if (double& own_or_peers = best[&contender != contenders.data()]; contender.contains(name))
        own_or_peers =
            std::min(own_or_peers, best_milliseconds(contender.at(name), data, name == "sort"));
  std::printf("%s\t%.3f\t%.3f\n", name.c_str(), best[0], best[1]);
  return std::fflush(stdout) == 0;
}

} // namespace
} // namespace bench

int main(int count, char** words) {
  using namespace bench;
  const heddle::Placement shared{.memory = heddle::Memory::Shared};
  const heddle::Buffer<float> a(elements, shared), b(elements, shared), reals(elements, shared);
  const heddle::Buffer<std::uint32_t> keys(elements, shared), results(elements, shared);
  heddle::fill_uniform(a, 1);
  heddle::fill_uniform(b, 2);
  heddle::fill_uniform(keys, 3);
  heddle::wait();

  const Data data{a.data(), b.data(), keys.data(), reals.data(), results.data()};
  const heddle::Device device = heddle::Device::current();
  const unsigned threads =
      device.kind() == "cpu" ? device.processors() : std::thread::hardware_concurrency();
  const std::vector contenders{with_heddle(data), with_openmp(data, threads),
                               with_standard_algorithms(data, threads)};

  std::vector<std::string> names(words + 1, words + count);
  if (names.empty())
    names = {"triad", "stencil", "black_scholes", "mandelbrot", "nbody",
             "sum",   "scan",    "sort",          "select",     "histogram"};
  for (const std::string& name : names)
    if (!contenders[0].contains(name)) {
      std::fprintf(stderr, "there is no workload '%s'\n", name.c_str());
      return 2;
    }
  return std::ranges::all_of(
             names, [&](const std::string& name) { return compare(name, contenders, data); })
             ? 0
             : 1;
}

// N bodies under gravity. Each group brings a tile of bodies at a time into its shared memory.
#include <cmath>
#include <complex>
#include <cstdio>
#include <heddle/heddle.h>
#include <numbers>

using Vector = std::complex<float>;

constexpr int count = 1024;
constexpr int tile_size = 128;
constexpr float softening = 0.01F;

void accelerate(heddle::View<const Vector> places, heddle::View<Vector> speeds, float time) {
  const auto groups = heddle::groups(count / tile_size, tile_size).with_shared<Vector>(tile_size);
  heddle::forall(groups, [=](heddle::Group<> group, heddle::View<Vector> tile) {
    const Vector own = places[group.global()];
    Vector pull = 0;
    for (int first = 0; first < count; first += tile_size) {
      tile[group.thread()] = places[first + group.thread()];
      group.barrier();
      for (const Vector other : tile) {
        const float squared = std::norm(other - own) + softening;
        pull += (other - own) / (squared * std::sqrt(squared));
      }
      group.barrier();
    }
    speeds[group.global()] += pull * (time / count);
  });
}

int main() {
  // A ring at rest, which falls in on itself.
  heddle::Buffer<Vector> places(count), speeds(count);
  heddle::tabulate(
      places, [](int k) { return std::polar(1.0F, 2 * std::numbers::pi_v<float> * k / count); });

  constexpr float step = 0.05F;
  for (int steps = 0; steps < 10; ++steps) {
    accelerate(places.view(), speeds.view(), step);
    heddle::transform(places, speeds, places,
                      [=](Vector place, Vector speed) { return place + speed * step; });
  }
  std::printf("the ring's radius is %.3f\n", std::abs(places.to_vector()[0]));
}

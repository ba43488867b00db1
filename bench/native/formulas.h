// The arithmetic of each workload, which Heddle and its peers compile from this one text.
#pragma once

#include <cmath>
#include <cstdint>

namespace bench {

constexpr int elements = 1 << 24;
constexpr int side = 1 << 12; ///< Of the stencil's grid.
constexpr int fractal_side = 1 << 10;
constexpr int bodies = 1 << 13;
constexpr int bins = 256;

struct Body {
  float x, y, z, mass;
};

inline float triad(float a, float b) { return a + 3 * b; }

inline float five_points(float north, float west, float centre, float east, float south) {
  return 0.5F * centre + 0.125F * (north + west + east + south);
}

/// Abramowitz and Stegun, 26.2.17.
inline float normal_below(float x) {
  const float t = 1 / (1 + 0.2316419F * std::fabs(x));
  const float series =
      t * (0.31938153F +
           t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
  const float tail = 0.39894228F * std::exp(-x * x / 2) * series;
  return x > 0 ? 1 - tail : tail;
}

/// Both arguments lie between 0 and 1.
inline float call_price(float moneyness, float age) {
  constexpr float strike = 20, rate = 0.02F, volatility = 0.3F;
  const float spot = 10 + 20 * moneyness, years = 0.25F + 5 * age;
  const float spread = volatility * std::sqrt(years);
  const float upper =
      (std::log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
  return spot * normal_below(upper) -
         strike * std::exp(-rate * years) * normal_below(upper - spread);
}

inline int escape_time(int row, int column) {
  const float real = -2 + column * (2.5F / fractal_side),
              imaginary = -1.25F + row * (2.5F / fractal_side);
  int steps = 0;
  for (float x = 0, y = 0; steps < 256 && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  return steps;
}

/// Adds the pull of `other`.
inline void attract(const Body& own, const Body& other, float& x, float& y, float& z) {
  const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
  const float squared = dx * dx + dy * dy + dz * dz + 0.01F;
  const float strength = other.mass / (squared * std::sqrt(squared));
  x += dx * strength;
  y += dy * strength;
  z += dz * strength;
}

inline Body pull_on(int index, const Body* all) {
  Body pull{};
  for (int other = 0; other < bodies; ++other)
    attract(all[index], all[other], pull.x, pull.y, pull.z);
  return pull;
}

inline bool is_wanted(std::uint32_t key) { return key % 2 == 0; }
inline std::uint32_t bin_of(std::uint32_t key) { return key >> 24; }

} // namespace bench

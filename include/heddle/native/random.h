#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace heddle::native {

/// Philox4x32-10, from Salmon, Moraes, Dror and Shaw (2011): four random words for each counter.
constexpr std::array<std::uint32_t, 4> philox(std::array<std::uint32_t, 4> counter,
                                              std::uint64_t key) {
  using Word = std::uint32_t;
  Word low_key = key;
  Word high_key = key >> 32;
  for (int round = 0; round < 10; ++round, low_key += 0x9e3779b9, high_key += 0xbb67ae85) {
    const std::uint64_t first = std::uint64_t{0xd2511f53} * counter[0];
    const std::uint64_t second = std::uint64_t{0xcd9e8d57} * counter[2];
    counter = {Word(second >> 32) ^ counter[1] ^ low_key, Word(second),
               Word(first >> 32) ^ counter[3] ^ high_key, Word(first)};
  }
  return counter;
}

/// One of 2^64 independent sequences for a seed; usually, that of a loop's index. Making one costs
/// nothing, and its numbers are the same to the bit on the host and on every device.
class Random {
public:
  using result_type = std::uint32_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT32_MAX; }

  constexpr explicit Random(std::uint64_t seed, std::uint64_t sequence = 0)
      : seed_(seed), sequence_(sequence) {}

  constexpr std::uint32_t operator()() {
    using Word = std::uint32_t;
    const std::uint64_t block = drawn_ / 4;
    if (drawn_++ % 4 == 0)
      words_ =
          philox({Word(block), Word(block >> 32), Word(sequence_), Word(sequence_ >> 32)}, seed_);
    else
      words_ = {words_[1], words_[2], words_[3]};
    return words_[0];
  }

  /// A float or a double from 0 to just below 1, or any value of an integer type.
  template <class T = float> constexpr T uniform() {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8 && !std::is_same_v<T, bool>);
    std::uint64_t bits = (*this)();
    if constexpr (sizeof(T) == 8)
      bits = bits << 32 | (*this)();
    if constexpr (std::is_same_v<T, float>)
      return static_cast<std::int32_t>(bits >> 8) * 0x1p-24F;
    else if constexpr (std::is_same_v<T, double>)
      return static_cast<std::int64_t>(bits >> 11) * 0x1p-53;
    else
      return static_cast<T>(bits);
  }

  /// An integer from 0 to `limit` - 1, each as likely as the others. `limit` is not 0.
  constexpr std::uint32_t below(std::uint32_t limit) {
    while (true)
      if (const std::uint64_t scaled = std::uint64_t{(*this)()} * limit;
          std::uint32_t(scaled) >= limit || std::uint32_t(scaled) >= -limit % limit)
        return scaled >> 32;
  }

  /// With mean 0 and deviation 1, by Box and Muller's method in double precision.
  template <class T = float> T normal() {
    static_assert(std::is_floating_point_v<T>);
    const double radius = std::sqrt(-2 * logarithm(1 - uniform<double>()));
    return static_cast<T>(radius * sine((uniform<double>() - 0.5) * 0x1.921fb54442d18p1));
  }

private:
  // Libraries differ in their last bits, so these use only what IEEE 754 rounds exactly.

  /// For x from 2^-53 to 1, by the series of atanh.
  static double logarithm(double x) {
    double halvings = 0;
    for (int bits = 32; bits > 0; bits /= 2)
      if (const double scaled = x * static_cast<double>(std::int64_t{1} << bits);
          scaled < 0x1.6ap0) {
        x = scaled;
        halvings += bits;
      }
    const double ratio = (x - 1) / (x + 1);
    double series = 0;
    for (int odd = 21; odd > 0; odd -= 2)
      series = std::fma(series, ratio * ratio, 2.0 / odd);
    return std::fma(ratio, series, halvings * -0x1.62e42fefa39efp-1);
  }

  /// For x within a quarter turn of 0.
  static double sine(double x) {
    double series = 1;
    for (int odd = 23; odd > 1; odd -= 2)
      series = std::fma(series, x * x * (-1.0 / (odd * (odd - 1))), 1.0);
    return x * series;
  }

  std::uint64_t seed_;
  std::uint64_t sequence_;
  std::uint64_t drawn_ = 0;
  std::array<std::uint32_t, 4> words_{};
};

} // namespace heddle::native

#pragma once

#include "error.h"

#include <cstring>

// An operation of the dialect in a kernel. The host only compiles the code around it.
#ifdef __HEDDLE_DEVICE_PASS__
#define HEDDLE_IN_KERNEL(...) __VA_ARGS__
#else
#define HEDDLE_IN_KERNEL(...) decltype(__VA_ARGS__)()
#endif

namespace heddle::native {

/// Thirty-two neighbouring threads of a group, or fewer at its end. All of them must make each of
/// these calls. A value may be of any type that can be copied byte by byte.
class Warp {
public:
  static constexpr int max_size = 32;

  Warp(int lane, int size) : lane_(lane), size_(size) {}

  int lane() const { return lane_; }
  int size() const { return size_; }

  HEDDLE_ANYWHERE void barrier() const { HEDDLE_IN_KERNEL(__heddle_sync_warp(mask())); }

  /// A bit for each lane whose condition holds.
  HEDDLE_ANYWHERE std::uint32_t ballot(bool condition) const {
    return HEDDLE_IN_KERNEL(__heddle_ballot(mask(), condition));
  }
  bool any(bool condition) const { return ballot(condition) != 0; }
  bool all(bool condition) const { return ballot(!condition) == 0; }

  /// The value that the lane `source` gives.
  template <class T> HEDDLE_ANYWHERE T shuffle(const T& value, int source) const {
    unsigned words[(sizeof(T) + 3) / 4]{};
    std::memcpy(words, &value, sizeof(T));
#pragma unroll
    for (unsigned& word : words)
      word = HEDDLE_IN_KERNEL(__heddle_shuffle_index(mask(), word, source, max_size));
    T result = value;
    std::memcpy(static_cast<void*>(&result), words, sizeof(T));
    return result;
  }

  // Where there is no such lane, these give the caller's own value.
  template <class T> T shuffle_up(const T& value, int distance) const {
    return shuffle(value, or_own(lane_ - distance));
  }
  template <class T> T shuffle_down(const T& value, int distance) const {
    return shuffle(value, or_own(lane_ + distance));
  }
  template <class T> T shuffle_xor(const T& value, int bits) const {
    return shuffle(value, or_own(lane_ ^ bits));
  }

  /// Combines the values of the lanes up to the caller's, in order. Only the first `count` have
  /// one.
  template <class T, class Combine>
  T inclusive_scan(T value, Combine combine, int count = max_size) const {
#pragma unroll
    for (int distance = 1; distance < max_size; distance *= 2) {
      const T earlier = shuffle_up(value, distance);
      if (lane_ >= distance && lane_ < count)
        value = combine(earlier, value);
    }
    return value;
  }

  /// Gives every lane the combination of them all, or of the first `count`.
  template <class T, class Combine>
  T reduce(const T& value, Combine combine, int count = max_size) const {
    return shuffle(inclusive_scan(value, combine, count), (count < size_ ? count : size_) - 1);
  }

private:
  std::uint32_t mask() const { return ~0U >> (max_size - size_); }
  int or_own(int lane) const { return lane >= 0 && lane < size_ ? lane : lane_; }

  int lane_;
  int size_;
};

} // namespace heddle::native

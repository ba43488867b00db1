#pragma once

#include "array.h"

namespace heddle::arrays {

/// A source of random arrays, which are lazy and fuse like any other. Each element has a number of
/// its own, and comes from the native API's `Random(seed, number)`, so a seed gives the same
/// uniform numbers and integers on every device. Threads need one each.
class HEDDLE_API Generator {
public:
  explicit Generator(std::uint64_t seed, Device device = Device::current())
      : seed_(seed), device_(device) {}

  /// From 0 to just below 1, in each part if the type is complex.
  Array uniform(const Shape& shape, Dtype type = float64, Site site = Site::here());
  /// With mean 0 and variance 1.
  Array normal(const Shape& shape, Dtype type = float64, Site site = Site::here());
  /// From `low` to just below `high`, as the remainder of 64 random bits.
  Array integers(Index low, Index high, const Shape& shape, Dtype type = int64,
                 Site site = Site::here());
  /// 0 to `count` - 1, shuffled.
  Array permutation(Index count, Site site = Site::here());

private:
  Array bits(const Shape& shape);

  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
  Device device_;
};

} // namespace heddle::arrays

#pragma once

#include <algorithm>
#include <cstdint>

namespace heddle::cpu {

/// The largest set of threads within which something is the same.
enum class Level : std::uint8_t { Block, Gang, Row, Lane };

/// How a value varies across a gang. Unless `level` is Lane, each active lane holds
///
///     base + stride * column
///
/// in wrapping arithmetic, and `level` says how widely the base is shared. Only the bases are
/// computed, as scalars. Strides of pointers are in bytes.
struct Shape {
  Level level = Level::Block;
  std::int64_t stride = 0;
  unsigned zeros = 0; ///< The base has at least this many trailing zero bits.

  static constexpr Shape varying() { return {Level::Lane}; }

  bool is_varying() const { return level == Level::Lane; }
  /// Whether all lanes of each row hold one value.
  bool is_flat() const { return !is_varying() && stride == 0; }
  /// Whether all lanes of the gang hold one value.
  bool is_uniform() const { return level <= Level::Gang && stride == 0; }
  /// Within what a branch on this value sends all threads the same way.
  Level agreement() const { return is_uniform() ? level : Level::Lane; }

  Shape at_least(Level least) const {
    return least == Level::Lane ? varying() : Shape{std::max(level, least), stride, zeros};
  }

  /// The shape of a value that may be either.
  Shape meet(Shape other) const {
    if (is_varying() || other.is_varying() || stride != other.stride)
      return varying();
    return {std::max(level, other.level), stride, std::min(zeros, other.zeros)};
  }

  bool operator==(const Shape&) const = default;
};

} // namespace heddle::cpu

#pragma once

#include "codegen/cpu/shapes.h"

namespace heddle::cpu {

/// How a gang carries out a load or a store.
struct Access {
  enum class Kind : std::uint8_t {
    Uniform,    ///< One address for the gang.
    PerRow,     ///< One address for each row.
    Spaced,     ///< Each row is one vector access, with `spacing` elements from lane to lane.
    Scattered,  ///< A gather or a scatter.
    Transposed, ///< A short vector for each lane, which shuffles turn into one vector for each
                ///< member.
    LaneByLane, ///< The type or the ordering has no vector form.
  };

  Kind kind = Kind::Scattered;
  int spacing = 0;
  /// Whether the addresses are only likely to be so. They are tested, and else scattered.
  bool is_guess = false;

  static Access of(const llvm::Instruction& load_or_store, const Shapes& shapes);
};

} // namespace heddle::cpu

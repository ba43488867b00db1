// The plan of one fused kernel: all that decides its code, and nothing else. Sizes, addresses and
// scalars are its arguments, each a word of 64 bits, which the plan names by position.
//
// A plan is a tree of loops, whose root is the grid. A *form* is an index that is linear in the
// loops' axes. It is named by the argument that holds its origin, which for memory is an address.
#pragma once

#include <heddle/array/dtype.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::fusion {

using arrays::Dtype;

enum class Operation : std::uint8_t {
  Convert,
  Reinterpret, ///< Between real types of one size.
  Select,
  Complex,
  Real,
  Imaginary,
  Random, ///< The first 64 bits of `Random(seed, sequence)`.

  Equal,
  NotEqual,
  Less,
  LessEqual,

  Negate,
  Abs,
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Remainder,
  Power,
  Minimum,
  Maximum,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,

  Floor,
  Ceil,
  Trunc,
  Round,
  CopySign,
  Sqrt,

  // The device library has these, under their names.
  Atan2,
  Hypot,
  Exp,
  Expm1,
  Log,
  Log1p,
  Log2,
  Log10,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Asinh,
  Acosh,
  Atanh,

  // Only for reductions, whose second operand is then each value's position.
  ArgMin,
  ArgMax,
};

std::string_view name_of(Operation operation);

inline bool is_transcendental(Operation operation) {
  return operation >= Operation::Atan2 && operation <= Operation::Atanh;
}
inline bool gives_position(Operation operation) { return operation >= Operation::ArgMin; }

/// The position of a step, a loop, an axis or an argument.
using Id = std::uint16_t;
inline constexpr Id none = 0xffff;

inline constexpr Id grid_loop = 0;
/// The number of the launch's first block. A kernel with many blocks takes several launches.
inline constexpr Id first_block_argument = 0;

struct Loop {
  Id parent = none;
  /// 1 if a warp's lanes share its last axis, and 0 if each thread runs the whole of it.
  std::uint16_t across_lanes = 0;

  bool operator==(const Loop&) const = default;
};

/// A loop's axes are in order, the fastest last.
struct Axis {
  Id loop = grid_loop;
  Id extent = none;           ///< An argument, unless the axis is unrolled.
  std::uint16_t unrolled = 0; ///< Its extent in that case.
  Id limit = none;            ///< A form, at which the axis ends if that comes first.

  bool operator==(const Axis&) const = default;
};

/// How a form moves along an axis, if it does.
struct Stride {
  Id form = none;
  Id axis = none;
  Id argument = none;
  std::int16_t known = 0; ///< 1 or -1, in place of an argument.

  bool operator==(const Stride&) const = default;
};

/// Steps follow their operands.
struct Step {
  enum class Kind : std::uint16_t {
    Constant,  ///< From the argument, and the next one too if it is complex.
    Position,  ///< The value of the form.
    Load,      ///< At the form, plus an operand if it has one.
    TiledLoad, ///< One that is contiguous along the grid's last axis but one.
    Search,    ///< How many of the second operand's count of keys at the form are below the first.
    Apply,
    Reduce, ///< Over its loop, after which it has a value.
    Scan,   ///< Stores the running combination of its first operand, starting from its second.
    Store,  ///< Its first operand, at the form plus any second. A negative one stores nothing.
  };

  Kind kind = Kind::Apply;
  Operation operation = Operation::Convert;
  Dtype type = arrays::bool_;
  Id loop = grid_loop;
  Id argument = none;
  std::array<Id, 3> operands{none, none, none};

  bool reads() const { return kind >= Kind::Load && kind <= Kind::Search; }
  bool writes() const { return kind >= Kind::Scan; }
  bool operator==(const Step&) const = default;
};

struct Plan {
  /// If any loop is across lanes, x is the lane and y goes along the grid's last axis. Otherwise x
  /// goes along that axis, and y along the one before.
  std::uint16_t block_x = 1;
  std::uint16_t block_y = 1;
  std::uint16_t arguments = 0;
  std::vector<Loop> loops;
  std::vector<Axis> axes;
  std::vector<Stride> strides;
  std::vector<Step> steps;

  /// A loop is within itself.
  bool is_within(Id loop, Id outer) const {
    while (loop > outer)
      loop = loops[loop].parent;
    return loop == outer;
  }
  bool is_by_warps() const;
  /// How many indices a block takes of the grid's axis that is `back` before its last.
  unsigned span(std::size_t back) const;
  /// Such as "array: max, subtract, exp".
  std::string title() const;
  std::size_t hash() const;
  bool operator==(const Plan&) const = default;
};

inline constexpr const char* kernel_symbol = "heddle_array";

} // namespace heddle::fusion

#pragma once

#include "array.h"

#pragma GCC visibility push(default)
namespace heddle::arrays {

/// Of matrices, vectors, or broadcast stacks of matrices. It is computed at once.
Array matmul(Operand x, Operand y);

/// Over the last `count` axes of `x` and the first of `y`, or over two lists of axes.
Array tensordot(Operand x, Operand y, int count = 2);
Array tensordot(Operand x, Operand y, const Axes& x_axes, const Axes& y_axes);

/// The sum of `conj(x) * y` along an axis, which fuses like any other.
Array vecdot(Operand x, Operand y, int axis = -1);

} // namespace heddle::arrays
#pragma GCC visibility pop

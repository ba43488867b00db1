#include "array/blas.h"
#include "array/graph/layout.h"
#include "array/operands.h"

#include <numeric>

namespace heddle::arrays {
namespace {

/// Integers wrap round alike whatever their sign or size, and bools are counted.
Dtype type_for_product(Dtype type) {
  return is_floating(type)                      ? accumulating(type)
         : itemsize(type) == 8 || type == bool_ ? uint64
                                                : uint32;
}

/// One side of a product, with three axes.
class Stack {
public:
  Stack(const Array& matrices, Extents stack) {
    const Index count = size_of(stack);
    const Extents shape{count, matrices.extent(-2), matrices.extent(-1)};
    stack.insert(stack.end(), shape.begin() + 1, shape.end());
    array_ = reshaped(stretched(matrices.eval(), stack), shape);
  }

  kernels::Matrices place(bool is_for_blas) {
    layout_ = layout_of(array_);
    const Extents& steps = layout_.strides.steps;
    const kernels::Matrices matrices{address_of(layout_), steps[0], steps[1], steps[2]};
    if (!is_for_blas || suits_blas(matrices, array_.extent(1), array_.extent(2)))
      return matrices;
    array_ = copied(std::move(array_));
    return place(false);
  }

private:
  Array array_;
  Layout layout_;
};

/// `left` and `right` have at least two axes.
Array multiply_stacks(const Array& left, const Array& right, const Extents& stack,
                      const Extents& shape) {
  Engine& engine = engine_of(left);
  kernels::Product product{.type = left.dtype(),
                           .count = size_of(stack),
                           .rows = left.extent(-2),
                           .depth = left.extent(-1),
                           .columns = right.extent(-1)};
  if (product.depth == 0 || size_of(shape) == 0)
    return constant(engine, 0, product.type, shape);
  const bool uses_blas = engine.properties().prefers_long_runs && engine.is_open_to_host() &&
                         blas_can_multiply(product);
  Stack x(left, stack);
  Stack y(right, stack);
  product.left = x.place(uses_blas);
  product.right = y.place(uses_blas);
  Array result = unwritten(engine, product.type, shape);
  product.result = node_of(result).memory.start();
  if (uses_blas) {
    engine.wait();
    multiply_with_blas(product);
  } else {
    kernels::multiply_in_tiles(product, {.device = engine.device(), .site = Call::site()});
  }
  return result;
}

[[noreturn]] void refuse_shapes(const Array& left, const Array& right) {
  refuse("the shapes {} and {} cannot be multiplied", text_of(shape_of(left)),
         text_of(shape_of(right)));
}

/// With the chosen axes as its columns. Adds the extents of the others to `shape`.
Array as_matrix(const Array& x, const PerAxis<int>& chosen, Extents& shape) {
  std::vector<int> order;
  Extents kept;
  for (int axis = 0; axis < x.ndim(); ++axis)
    if (std::ranges::count(chosen, axis) == 0) {
      order.push_back(axis);
      kept.push_back(x.extent(axis));
    }
  shape.insert(shape.end(), kept.begin(), kept.end());
  Index columns = 1;
  for (const int axis : chosen) {
    order.push_back(axis);
    columns *= x.extent(axis);
  }
  return reshaped(permute_dims(x, order), {size_of(kept), columns});
}

} // namespace

Array matmul(Operand x, Operand y) {
  const Call call("matmul", x.site);
  const Array left = array_of(x);
  const Array right = array_of(y);
  require_same_device(left, right);
  if (left.ndim() == 0 || right.ndim() == 0 ||
      left.extent(-1) != right.extent(right.ndim() == 1 ? 0 : -2))
    refuse_shapes(left, right);
  const auto stack_of = [](const Array& array) {
    return Extents(shape_of(array).begin(), shape_of(array).end() - std::min(array.ndim(), 2));
  };
  const Extents stack = broadcast(stack_of(left), stack_of(right));
  Extents shape = stack;
  if (left.ndim() > 1)
    shape.push_back(left.extent(-2));
  if (right.ndim() > 1)
    shape.push_back(right.extent(-1));

  const Dtype type = result_type(left.dtype(), right.dtype());
  const auto as_stack = [&](const Array& array, int missing_axis) {
    return converted(array.ndim() > 1 ? array : expand_dims(array, missing_axis),
                     type_for_product(type));
  };
  return converted(multiply_stacks(as_stack(left, 0), as_stack(right, 1), stack, shape), type);
}

Array tensordot(Operand x, Operand y, int count) {
  const Call call("tensordot", x.site);
  const Array left = array_of(x);
  const Array right = array_of(y);
  if (count < 0 || count > std::min(left.ndim(), right.ndim()))
    refuse_shapes(left, right);
  std::vector<int> last(count);
  std::vector<int> first(count);
  std::iota(last.begin(), last.end(), -count);
  std::iota(first.begin(), first.end(), 0);
  return tensordot(left, right, last, first);
}

Array tensordot(Operand x, Operand y, const Axes& x_axes, const Axes& y_axes) {
  const Call call("tensordot", x.site);
  const Array left = array_of(x);
  const Array right = array_of(y);
  const PerAxis<int> left_axes = resolve(x_axes, left.ndim());
  const PerAxis<int> right_axes = resolve(y_axes, right.ndim());
  if (!std::ranges::equal(left_axes, right_axes, [&](int one, int other) {
        return left.extent(one) == right.extent(other);
      }))
    refuse_shapes(left, right);
  Extents shape;
  const Array rows = as_matrix(left, left_axes, shape);
  const Array columns = as_matrix(right, right_axes, shape);
  return reshaped(matmul(rows, columns.T()), shape);
}

Array vecdot(Operand x, Operand y, int axis) {
  const Call call("vecdot", x.site);
  const Array left = array_of(x);
  const Array right = array_of(y);
  if (left.extent(axis) != right.extent(axis))
    refuse_shapes(left, right);
  const Dtype type = result_type(left.dtype(), right.dtype());
  const auto as_rows = [&](const Array& array) {
    return converted(moveaxis(array, axis, -1), accumulating(type));
  };
  return converted(
      sum(conj(as_rows(left)) * as_rows(right), {.axis = -1, .dtype = accumulating(type)}), type);
}

} // namespace heddle::arrays

#include "array/matrices.h"

#include "numerics/blas_operand.h"

namespace heddle::arrays {
namespace {

Stack stack_in(Array stored) {
  const Index rows = stored.extent(-2);
  const Index columns = stored.extent(-1);
  const numerics::Matrix matrices{stored.dtype(),
                                  node_of(stored).memory.start(),
                                  rows,
                                  columns,
                                  std::max<Index>(columns, 1),
                                  1,
                                  size_of(stack_of(stored)),
                                  rows * columns};
  return {std::move(stored), matrices};
}

} // namespace

Extents stack_of(const Array& x) {
  return {shape_of(x).begin(), shape_of(x).end() - std::min(x.ndim(), 2)};
}

Extents with_matrix(Extents stack, Index rows, Index columns) {
  stack.insert(stack.end(), {rows, columns});
  return stack;
}

Stack Stack::reading(const Array& x, const Extents& stack) {
  const Index rows = x.extent(-2);
  const Index columns = x.extent(-1);
  const Array flat = reshaped(stretched(x.eval(), with_matrix(stack, rows, columns)),
                              {size_of(stack), rows, columns});
  const Layout layout = layout_of(flat);
  const Extents& steps = layout.strides.steps;
  const numerics::Matrix matrices{x.dtype(), address_of(layout), rows,           columns,
                                  steps[1],  steps[2],           flat.extent(0), steps[0]};
  return numerics::as_blas_operand(matrices) ? Stack{layout.source, matrices} : copying(flat);
}

Stack Stack::copying(Array x) {
  detail::separate(x, {});
  return stack_in(std::move(x));
}

Stack Stack::unwritten(Engine& engine, Dtype type, const Extents& stack, Index rows,
                       Index columns) {
  return stack_in(arrays::unwritten(engine, type, with_matrix(stack, rows, columns)));
}

} // namespace heddle::arrays

#include "array/scatter.h"

#include "array/fuser/evaluate.h"
#include "array/operands.h"

namespace heddle::arrays {

Array gathered(Array source, Array offsets) {
  const Node& node = node_of(offsets);
  const Dtype type = source.dtype();
  return make(node.engine, type, node.shape, recipe::Gather(), std::move(source),
              std::move(offsets));
}

Array scattered(Array values, Array offsets, Extents shape) {
  const Node& node = node_of(values);
  const recipe::Scatter scatter{{0, Extents(node.shape.size())}, nullptr};
  return make(node.engine, node.type, std::move(shape), scatter, std::move(values),
              std::move(offsets));
}

void write(const Array& target, Strides strides, Array values, Array offsets) {
  const Node& node = node_of(target);
  if (values.size() == 0)
    return;
  evaluate(node_of(make(node.engine, node.type, node.shape,
                        recipe::Scatter{std::move(strides), node.memory.start()}, std::move(values),
                        std::move(offsets))));
}

Array positions_where(const Array& mask) {
  const Array row = flattened(mask);
  const auto count = count_nonzero(row).item<Index>();
  return scattered(positions(engine_of(row), shape_of(row)), where(row, cumulative_sum(row), 0) - 1,
                   {count});
}

} // namespace heddle::arrays

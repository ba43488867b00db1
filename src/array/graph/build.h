// Making nodes. Types have been settled by now; shapes and devices are checked here.
#pragma once

#include "array/engine.h"

namespace heddle::arrays {

/// With fusion on, a graph is evaluated only once it has grown too large.
inline std::atomic<bool> is_fusing = true;

Array make(Engine& engine, Dtype type, Extents shape, Recipe recipe, Array first = {},
           Array second = {}, Array third = {});

Array stored(Engine& engine, Dtype type, Extents shape, Memory memory);
/// For the caller to fill.
Array unwritten(Engine& engine, Dtype type, Extents shape);
Array positions(Engine& engine, Extents shape);
/// Each element's index along one axis.
Array coordinates(Engine& engine, const Extents& shape, int axis);

Array view(Array source, Extents shape, Links links);
/// One for each axis, in order, which leaves it as it is.
Links identity_links(int rank);
Array stretched(Array source, const Extents& shape);
/// `count` indices of one axis.
Array stretch_of(Array source, int axis, Index first, Index count, Index step = 1);
/// `shape` has the same size.
Array reshaped(Array source, Extents shape);
Array flattened(Array source);

/// Broadcasts the operands.
Array apply(Operation operation, Dtype result, Array first, Array second = {}, Array third = {});
Array converted(Array source, Dtype type);
Array reinterpreted(Array source, Dtype type);
/// As integers of the same size.
Array bits_of(Array source, bool is_signed);
Array complex_of(Array real, Array imaginary);
Array copied(Array source);

void require_same_device(const Array& left, const Array& right);

} // namespace heddle::arrays

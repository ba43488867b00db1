// The kernels that are not fused. They are written on the native API, and built by `heddle cc`.
#pragma once

#include <heddle/array/dtype.h>
#include <heddle/native/devices.h>

namespace heddle::arrays::kernels {

using native::Index;

struct Rows {
  std::byte* keys;
  Dtype key_type;       ///< uint32 or uint64.
  std::byte* positions; ///< An int64 to move with each key, or null.
  Index rows;
  Index length;
};

/// Equal keys stay in order.
void sort_rows(const Rows& rows, const native::Options& options);

/// A stack of matrices. Its strides count elements.
struct Matrices {
  const std::byte* start;
  Index matrix_stride;
  Index row_stride;
  Index column_stride;
};

/// None of its sizes is 0.
struct Product {
  Dtype type; ///< uint32, uint64, or a floating type of 32 bits or more.
  Matrices left;
  Matrices right;
  std::byte* result; ///< Row after row.
  Index count;
  Index rows;
  Index depth;
  Index columns;
};

void multiply_in_tiles(const Product& product, const native::Options& options);

} // namespace heddle::arrays::kernels

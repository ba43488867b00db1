#include "kernels.h"

#include <complex>
#include <heddle/heddle.h>

namespace heddle::arrays::kernels {
namespace {

template <class T> T multiply_add(T a, T b, T total) { return a * b + total; }

/// The standard product would test for NaN each time.
template <class T>
std::complex<T> multiply_add(std::complex<T> a, std::complex<T> b, std::complex<T> total) {
  return {total.real() + a.real() * b.real() - a.imag() * b.imag(),
          total.imag() + a.real() * b.imag() + a.imag() * b.real()};
}

template <class T> T element(const Matrices& matrices, Index matrix, Index row, Index column) {
  return reinterpret_cast<const T*>(
      matrices.start)[matrix * matrices.matrix_stride + row * matrices.row_stride +
                      column * matrices.column_stride];
}

/// A group makes a square of the result, of which each thread has a few rows of one column.
template <class T> void multiply_as(const Product& product, const native::Options& options) {
  constexpr int side = 32;
  constexpr int share = 4;
  using native::detail::divide_up;
  using Tile = native::View<T>;
  forall(
      native::groups<3>(
          {product.count, divide_up(product.rows, side), divide_up(product.columns, side)},
          {1, side / share, side})
          .template with_shared<T>(side * side)
          .template with_shared<T>(side * side),
      [product](const native::Group<3>& group, Tile left, Tile right) {
        const Index matrix = group.index(0);
        const Index top = group.index(1) * side;
        const Index column = group.global(2);
        const int x = group.thread(2);
        const int first = group.thread(1) * share;
        T totals[share]{};
        for (Index done = 0; done < product.depth; done += side) {
          for (int part = 0, y = first; part < share; ++part, ++y) {
            left[y * side + x] = top + y < product.rows && done + x < product.depth
                                     ? element<T>(product.left, matrix, top + y, done + x)
                                     : T();
            right[y * side + x] = done + y < product.depth && column < product.columns
                                      ? element<T>(product.right, matrix, done + y, column)
                                      : T();
          }
          group.barrier();
          for (int step = 0; step < side; ++step)
            for (int part = 0; part < share; ++part)
              totals[part] = multiply_add(left[(first + part) * side + step],
                                          right[step * side + x], totals[part]);
          group.barrier();
        }
        T* result = reinterpret_cast<T*>(product.result) + matrix * product.rows * product.columns;
        for (int part = 0; part < share; ++part)
          if (top + first + part < product.rows && column < product.columns)
            result[(top + first + part) * product.columns + column] = totals[part];
      },
      options);
}

} // namespace

void multiply_in_tiles(const Product& product, const native::Options& options) {
  switch (product.type) {
  case uint32: return multiply_as<std::uint32_t>(product, options);
  case uint64: return multiply_as<std::uint64_t>(product, options);
  case float32: return multiply_as<float>(product, options);
  case float64: return multiply_as<double>(product, options);
  case complex64: return multiply_as<std::complex<float>>(product, options);
  default: return multiply_as<std::complex<double>>(product, options);
  }
}

} // namespace heddle::arrays::kernels

#include "numerics/products.h"

#include "numerics/blas_operand.h"
#include "numerics/kernels/elementwise.h"
#include "numerics/kernels/tiles.h"
#include "numerics/openblas.h"
#include "numerics/vendor.h"

#include <climits>

namespace heddle::numerics {
namespace {

using enum HostWork::Use;

BlasOperand reach_operand(HostWork& work, const Matrix& matrix, Dtype type) {
  const BlasOperand operand = as_blas_operand(matrix).value_or(BlasOperand{matrix, 'N'});
  return {work.reach(operand.stored, Reads, type), operand.operation};
}

/// y = alpha op(a) x + beta y.
template <class T>
void multiply_vector(T alpha, const Matrix& a, char operation, Index which, const T* x, Index step,
                     T beta, T* y, Index y_step) {
  if (beta == T()) // Some versions multiply what is there by 0.
    for (Index index = 0; index < (operation == 'N' ? a.rows : a.columns); ++index)
      y[index * y_step] = T();
  fortran<T, "gemv">(operation, a.rows, a.columns, alpha, a.at<T>(which), a.column_stride, x, step,
                     beta, y, y_step);
}

void multiply_with_openblas(const Product& product, const Options& options) {
  HostWork work(options);
  const Dtype type = working_type(product.result.type);
  const BlasOperand a = reach_operand(work, product.left, type);
  const BlasOperand b = reach_operand(work, product.right, type);
  const Matrix c = work.reach(product.result, product.beta.is(0) ? Writes : Updates, type);
  const Index depth = product.left.columns;
  queue_each(work, c, depth,
             [a, b, c, depth, first = work.reach(product.alpha, type),
              second = work.reach(product.beta, type)]<class T>(T, Index which) {
               const T alpha = value_of<T>(first);
               const T beta = value_of<T>(second);
               const T* left = a.stored.at<T>(which);
               const T* right = b.stored.at<T>(which);
               T* result = c.at<T>(which);
               if (c.columns == 1 && b.operation != 'C')
                 multiply_vector(alpha, a.stored, a.operation, which, right,
                                 b.operation == 'N' ? 1 : b.stored.column_stride, beta, result, 1);
               else if (c.rows == 1 && a.operation != 'C' && b.operation != 'C')
                 multiply_vector(alpha, b.stored, b.operation == 'N' ? 'T' : 'N', which, left,
                                 a.operation == 'N' ? a.stored.column_stride : 1, beta, result,
                                 c.column_stride);
               else
                 fortran<T, "gemm">(a.operation, b.operation, c.rows, c.columns, depth, alpha, left,
                                    a.stored.column_stride, right, b.stored.column_stride, beta,
                                    result, c.column_stride);
             });
}

/// Whether BLAS should be given the transpose, and so work from the right.
bool lies_only_by_rows(const Matrix& matrix) {
  return !lies_by_columns(matrix) && lies_by_columns(matrix.transposed());
}

char letter_for_half(bool is_upper) { return is_upper ? 'U' : 'L'; }

template <RoutineName routine>
void apply_triangle(const Factor& alpha, Triangle triangle, Matrix x, const Options& options) {
  if (x.size() == 0)
    return;
  require_openblas(options);
  const bool is_on_right = lies_only_by_rows(x);
  if (is_on_right) {
    triangle = triangle.transposed();
    x = x.transposed();
  }
  HostWork work(options);
  const BlasOperand a = reach_operand(work, triangle.matrix, x.type);
  const Matrix b = work.reach(x, Updates);
  queue_each(work, b, a.stored.rows,
             [=, factor = work.reach(alpha, x.type)]<class T>(T, Index which) {
               fortran<T, routine>(is_on_right ? 'R' : 'L',
                                   letter_for_half(triangle.is_upper == (a.operation == 'N')),
                                   a.operation, triangle.has_unit_diagonal ? 'U' : 'N', b.rows,
                                   b.columns, value_of<T>(factor), a.stored.at<T>(which),
                                   a.stored.column_stride, b.at<T>(which), b.column_stride);
             });
}

} // namespace

void multiply(const Product& given, const Options& options) {
  const Product product = lies_only_by_rows(given.result) ? given.transposed() : given;
  const Matrix& result = product.result;
  if (result.size() == 0)
    return;
  if (product.left.columns == 0 || product.alpha.is(0))
    return add({0, result}, {product.beta, result}, result, options);
  const bool suits_blas = is_floating(result.type) &&
                          std::max({result.rows, result.columns, product.left.columns}) <= INT_MAX;
  if (suits_blas && suits_host_libraries(options) && has_openblas())
    multiply_with_openblas(product, options);
  else if (!suits_blas || !multiply_with_cublas(product, options))
    multiply_in_tiles(product, options);
}

void multiply_symmetric(const Product& product, bool is_upper, Symmetry symmetry,
                        const Options& options) {
  if (product.result.size() == 0)
    return;
  require_openblas(options);
  HostWork work(options);
  const Matrix a = work.reach(product.left, Reads);
  const Matrix b = work.reach(product.right, Reads);
  const Matrix c = work.reach(product.result, Updates);
  queue_each(work, c, a.rows,
             [=, alpha = work.reach(product.alpha, c.type),
              beta = work.reach(product.beta, c.type)]<class T>(T, Index which) {
               const auto arguments =
                   std::tuple('L', letter_for_half(is_upper), c.rows, c.columns, value_of<T>(alpha),
                              a.at<T>(which), a.column_stride, b.at<T>(which), b.column_stride,
                              value_of<T>(beta), c.at<T>(which), c.column_stride);
               std::apply(
                   [&](auto... each) {
                     symmetry == Symmetry::Hermitian ? fortran<T, "symm", "hemm">(each...)
                                                     : fortran<T, "symm">(each...);
                   },
                   arguments);
             });
}

void add_square(const Factor& alpha, const Matrix& x, const Factor& beta, const Triangle& result,
                Symmetry symmetry, const Options& options) {
  if (result.matrix.size() == 0)
    return;
  require_openblas(options);
  HostWork work(options);
  const Matrix a = work.reach(x, Reads);
  const Matrix c = work.reach(result.matrix, Updates);
  queue_each(work, c, a.columns,
             [=, first = work.reach(alpha, c.type),
              second = work.reach(beta, c.type)]<class T>(T, Index which) {
               // herk's factors are real, so it reads only their first halves.
               const auto arguments =
                   std::tuple(letter_for_half(result.is_upper), 'N', c.rows, a.columns,
                              value_of<T>(first), a.at<T>(which), a.column_stride,
                              value_of<T>(second), c.at<T>(which), c.column_stride);
               std::apply(
                   [&](auto... each) {
                     symmetry == Symmetry::Hermitian ? fortran<T, "syrk", "herk">(each...)
                                                     : fortran<T, "syrk">(each...);
                   },
                   arguments);
             });
}

void multiply_triangular(const Factor& alpha, const Triangle& a, const Matrix& x,
                         const Options& options) {
  apply_triangle<"trmm">(alpha, a, x, options);
}

void solve_triangular(const Factor& alpha, const Triangle& a, const Matrix& x,
                      const Options& options) {
  apply_triangle<"trsm">(alpha, a, x, options);
}

} // namespace heddle::numerics

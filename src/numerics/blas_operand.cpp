#include "numerics/blas_operand.h"

#include <climits>

namespace heddle::numerics {

bool lies_by_columns(const Matrix& matrix) {
  return (matrix.row_stride == 1 || matrix.rows <= 1) &&
         (matrix.columns <= 1 ||
          (matrix.column_stride >= matrix.rows && matrix.column_stride <= INT_MAX));
}

std::optional<BlasOperand> as_blas_operand(const Matrix& matrix) {
  if (lies_by_columns(matrix) && !matrix.is_conjugated)
    return BlasOperand{matrix, 'N'};
  if (!lies_by_columns(matrix.transposed()))
    return std::nullopt;
  return matrix.is_conjugated ? BlasOperand{matrix.adjoint(), 'C'}
                              : BlasOperand{matrix.transposed(), 'T'};
}

} // namespace heddle::numerics

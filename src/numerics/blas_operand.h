// The layouts that OpenBLAS and cuBLAS take.
#pragma once

#include "numerics/operands.h"

#include <optional>

namespace heddle::numerics {

/// Whether the columns are dense, apart, and few enough for a 32-bit BLAS.
bool lies_by_columns(const Matrix& matrix);

/// A matrix as BLAS takes it: one that lies by columns, and the letter for what to do to that.
struct BlasOperand {
  Matrix stored;
  char operation;
};
std::optional<BlasOperand> as_blas_operand(const Matrix& matrix);

} // namespace heddle::numerics

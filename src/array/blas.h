// OpenBLAS, which is opened at its first use, since it starts threads as it loads.
#pragma once

#include "array/kernels/kernels.h"

namespace heddle::arrays {

/// Whether the matrices lie by rows or by columns, as BLAS needs.
bool suits_blas(const kernels::Matrices& matrices, native::Index rows, native::Index columns);

/// Whether OpenBLAS is installed, and can take the type and the sizes.
bool blas_can_multiply(const kernels::Product& product);

/// Runs in the calling thread and OpenBLAS's own. Both operands suit it.
void multiply_with_blas(const kernels::Product& product);

} // namespace heddle::arrays

#pragma once

#include "api/libraries/call.h"
#include "numerics/factorisations.h"
#include "numerics/products.h"

#include <cublas_v2.h>

struct cublasContext : heddle::Tracked<cublasContext>, heddle::libraries::Queue {
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

namespace heddle::libraries::cublas {

using numerics::multiply;

inline constexpr Failures failures{CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_INVALID_VALUE,
                                   CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_ALLOC_FAILED,
                                   CUBLAS_STATUS_EXECUTION_FAILED};
inline constexpr Version version{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH,
                                 CUBLAS_VERSION};

/// A handle, for the length of one call.
struct Call : Work {
  Call(cublasHandle_t handle)
      : Work{live(handle).options(), handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE} {}

  /// With a negative step, it starts from its far end. A negative size counts as 0.
  Matrix vector(Data data, std::string_view name, Index size, Index step, Index count = 1,
                Index stride = 0) const;
};

bool is_upper(cublasFillMode_t mode);
bool is_right(cublasSideMode_t side);
numerics::Operation operation_of(cublasOperation_t operation);
Matrix applied(cublasOperation_t operation, const Matrix& matrix);

/// What `operation` makes of the data, which then has these rows and columns.
Matrix operand_in(cublasOperation_t operation, Data data, std::string_view name, Index rows,
                  Index columns, Index pitch, Index count = 1, Index stride = 0);

/// The type of a product's factors. Refuses the mixtures of types that cuBLAS does not have.
Dtype factor_type(Dtype a, Dtype b, Dtype c, cublasComputeType_t compute);

} // namespace heddle::libraries::cublas

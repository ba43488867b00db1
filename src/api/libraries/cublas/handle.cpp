#include "api/libraries/cublas/handle.h"

namespace heddle::libraries::cublas {

Matrix Call::vector(Data data, std::string_view name, Index size, Index step, Index count,
                    Index stride) const {
  Matrix result =
      matrix_in(data, name, std::max<Index>(size, 0), 1, std::max<Index>(size, 1), count, stride);
  result.row_stride = std::abs(step);
  checked(result, name);
  if (step < 0 && size > 1) {
    if (data.is_listed)
      lack("a negative increment in a batch of pointers");
    result.start += (size - 1) * -step * static_cast<Index>(itemsize(data.type));
    result.row_stride = step;
  }
  return result;
}

bool is_upper(cublasFillMode_t mode) {
  return choice(mode, CUBLAS_FILL_MODE_UPPER, "fill mode") == CUBLAS_FILL_MODE_UPPER;
}

bool is_right(cublasSideMode_t side) {
  return choice(side, CUBLAS_SIDE_RIGHT, "side") == CUBLAS_SIDE_RIGHT;
}

numerics::Operation operation_of(cublasOperation_t operation) {
  using enum numerics::Operation;
  return std::array{None, Transpose, Adjoint}[choice(operation, CUBLAS_OP_C, "operation")];
}

Matrix applied(cublasOperation_t operation, const Matrix& matrix) {
  return choice(operation, CUBLAS_OP_C, "operation") == CUBLAS_OP_N ? matrix
         : operation == CUBLAS_OP_T                                 ? matrix.transposed()
                                                                    : matrix.adjoint();
}

Matrix operand_in(cublasOperation_t operation, Data data, std::string_view name, Index rows,
                  Index columns, Index pitch, Index count, Index stride) {
  if (operation != CUBLAS_OP_N)
    std::swap(rows, columns);
  return applied(operation, matrix_in(data, name, rows, columns, pitch, count, stride));
}

Dtype factor_type(Dtype a, Dtype b, Dtype c, cublasComputeType_t compute) {
  const auto if_fitting = [&](bool fits, Dtype type) {
    if (!fits || a != b)
      lack(fmt::format("a product of {} and {} into {} with the compute type {}", name_of(a),
                       name_of(b), name_of(c), static_cast<int>(compute)));
    return type;
  };
  switch (compute) {
  case CUBLAS_COMPUTE_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC: return if_fitting(a == float16 && c == float16, float16);
  case CUBLAS_COMPUTE_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC: return if_fitting(a == int8 && c == int32, int32);
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC: return if_fitting(a == c && real_type(c) == float64, c);
  default:
    return if_fitting(
        real_type(numerics::working_type(c)) == float32 &&
            (a == c || (c == float32 && (a == int8 || a == float16 || a == bfloat16))),
        numerics::working_type(c));
  }
}

namespace {

template <auto member> void get(cublasHandle_t handle, auto* value) {
  deliver(value, live(handle).*member);
}

void set_pointer_mode(cublasHandle_t handle, cublasPointerMode_t mode) {
  live(handle).pointer_mode = choice(mode, CUBLAS_POINTER_MODE_DEVICE, "pointer mode");
}
void set_atomics_mode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  live(handle).atomics_mode = choice(mode, CUBLAS_ATOMICS_ALLOWED, "atomics mode");
}
void set_math_mode(cublasHandle_t handle, cublasMath_t mode) { live(handle).math_mode = mode; }
void set_workspace(cublasHandle_t handle, void*, std::size_t) { live(handle); }

} // namespace

HEDDLE_ENTRY(cublasCreate_v2, create)
HEDDLE_ENTRY(cublasDestroy_v2, destroy)
HEDDLE_ENTRY(cublasGetVersion_v2, version.get_number)
HEDDLE_ENTRY(cublasGetProperty, version.get)
HEDDLE_ENTRY(cublasSetStream_v2, set_stream)
HEDDLE_ENTRY(cublasGetStream_v2, get_stream)
HEDDLE_ENTRY(cublasSetWorkspace_v2, set_workspace)
HEDDLE_ENTRY(cublasSetPointerMode_v2, set_pointer_mode)
HEDDLE_ENTRY(cublasGetPointerMode_v2, get<&cublasContext::pointer_mode>)
HEDDLE_ENTRY(cublasSetAtomicsMode, set_atomics_mode)
HEDDLE_ENTRY(cublasGetAtomicsMode, get<&cublasContext::atomics_mode>)
HEDDLE_ENTRY(cublasSetMathMode, set_math_mode)
HEDDLE_ENTRY(cublasGetMathMode, get<&cublasContext::math_mode>)

} // namespace heddle::libraries::cublas

const char* cublasGetStatusName(cublasStatus_t status) {
  switch (status) { HEDDLE_FOR_EACH_CUBLAS_STATUS(HEDDLE_NAME_OF_STATUS) }
  return "an unknown status";
}

const char* cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

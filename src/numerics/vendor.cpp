#include "numerics/vendor.h"

#include "api/native/bridge.h"
#include "numerics/blas_operand.h"
#include "support/library.h"
#include "support/log.h"

#include <climits>
#include <cublas_v2.h>

namespace heddle::numerics {
namespace {

struct Cublas {
  decltype(&cublasCreate_v2) create;
  decltype(&cublasSetStream_v2) set_stream;
  decltype(&cublasSetPointerMode_v2) set_pointer_mode;
  cublasStatus_t (*multiply)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                             const void*, const void*, cudaDataType, int, long long, const void*,
                             cudaDataType, int, long long, const void*, void*, cudaDataType, int,
                             long long, int, cublasComputeType_t, cublasGemmAlgo_t);

  std::mutex mutex;
  std::unordered_map<const heddle::Device*, cublasHandle_t> handles;
};

Expected<Library> find_cublas(const Settings& settings) {
  // It calls cuBLASLt, which must be NVIDIA's too.
  constexpr auto binding = Library::Binding::OwnFirst;
  if (!settings.cublas.empty())
    return Library::open(settings.cublas, binding);
  return Library::open_vendors("libcublas.so.13", binding).or_else([](const heddle::Error&) {
    return Library::open_vendors("libcublas.so.12", binding);
  });
}

Cublas* open_cublas() {
  const Settings& settings = native::session().runtime().settings();
  // NVIDIA's library would open the system's driver, which knows nothing of another's streams.
  if (settings.cublas == "none" || (settings.cublas.empty() && !settings.cuda_driver.empty()))
    return nullptr;
  Expected<Library> library = find_cublas(settings);
  if (!library) {
    log_once("products of matrices are slower without cuBLAS: " + library.error().message);
    return nullptr;
  }
  auto cublas = std::make_unique<Cublas>();
  library->bind(cublas->create, "cublasCreate_v2");
  library->bind(cublas->set_stream, "cublasSetStream_v2");
  library->bind(cublas->set_pointer_mode, "cublasSetPointerMode_v2");
  library->bind(cublas->multiply, "cublasGemmStridedBatchedEx");
  return library->first_missing().empty() && !library->is_heddle() ? cublas.release() : nullptr;
}

cudaDataType data_type_for(Dtype type) {
  constexpr cudaDataType types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F,
                                    CUDA_R_64F, CUDA_C_32F,  CUDA_C_64F};
  return type == int8 ? CUDA_R_8I : types[type - float16];
}

cublasOperation_t operation_for(const BlasOperand& operand) {
  return operand.operation == 'N'   ? CUBLAS_OP_N
         : operand.operation == 'T' ? CUBLAS_OP_T
                                    : CUBLAS_OP_C;
}

int pitch_of(const Matrix& matrix) {
  return static_cast<int>(matrix.columns == 1 ? matrix.rows : matrix.column_stride);
}

} // namespace

bool multiply_with_cublas(const Product& product, const Options& options) {
  const auto& [alpha, left, right, beta, c] = product;
  const Dtype type = working_type(c.type);
  const std::optional<BlasOperand> a = as_blas_operand(left);
  const std::optional<BlasOperand> b = as_blas_operand(right);
  const bool are_on_device =
      alpha.address && alpha.type == type && beta.address && beta.type == type;
  if (!a || !b || !lies_by_columns(c) || left.is_listed || right.is_listed || c.is_listed ||
      c.count > INT_MAX || (!are_on_device && (alpha.address || beta.address)))
    return false;

  Stream& stream = native::stream_of(native::choose_stream(options), options.site);
  const std::optional<cudaStream_t> theirs = stream.enter_as_nvidias();
  if (!theirs)
    return false;
  static Cublas* const cublas = open_cublas();
  if (!cublas)
    return false;
  const std::scoped_lock lock(cublas->mutex);
  cublasHandle_t& handle = cublas->handles[&stream.device()];
  if ((!handle && cublas->create(&handle)) || cublas->set_stream(handle, *theirs) ||
      cublas->set_pointer_mode(handle, are_on_device ? CUBLAS_POINTER_MODE_DEVICE
                                                     : CUBLAS_POINTER_MODE_HOST))
    return false;
  const cublasStatus_t status = with_floating_type(type, [&]<class T>(T) {
    const T known[] = {narrowed<T>(alpha.value), narrowed<T>(beta.value)};
    return cublas->multiply(
        handle, operation_for(*a), operation_for(*b), c.rows, c.columns, left.columns,
        are_on_device ? static_cast<const void*>(alpha.address) : &known[0], left.start,
        data_type_for(left.type), pitch_of(a->stored), left.matrix_stride, right.start,
        data_type_for(right.type), pitch_of(b->stored), right.matrix_stride,
        are_on_device ? static_cast<const void*>(beta.address) : &known[1], c.start,
        data_type_for(c.type), pitch_of(c), c.matrix_stride, c.count,
        real_type(type) == float64 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  });
  if (status == CUBLAS_STATUS_EXECUTION_FAILED || status == CUBLAS_STATUS_INTERNAL_ERROR)
    native::raise({ErrorCode::DeviceFailed, "NVIDIA's cuBLAS failed in a product"}, options.site);
  return status == CUBLAS_STATUS_SUCCESS;
}

} // namespace heddle::numerics

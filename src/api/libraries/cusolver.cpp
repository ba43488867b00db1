// cuSOLVER's dense factorisations. Each function has the name of the routines that it serves.
#include "api/libraries/cublas/handle.h"
#include "numerics/factorisations.h"
#include "numerics/host_work.h"
#include "numerics/kernels/elementwise.h"

#include <cusolverDn.h>

struct cusolverDnContext : heddle::Tracked<cusolverDnContext>, heddle::libraries::Queue {};

namespace heddle::libraries::cusolver {
namespace {

using cublas::is_right, cublas::is_upper, cublas::operation_of;

constexpr Failures failures{CUSOLVER_STATUS_NOT_INITIALIZED, CUSOLVER_STATUS_INVALID_VALUE,
                            CUSOLVER_STATUS_NOT_SUPPORTED, CUSOLVER_STATUS_ALLOC_FAILED,
                            CUSOLVER_STATUS_EXECUTION_FAILED};
constexpr Version version{CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH,
                          CUSOLVER_VERSION};

struct Call : Work {
  Call(cusolverDnHandle_t handle) : Work{live(handle).options(), true} {}

  Matrix column(Data data, std::string_view name, Index size) const {
    return matrix(data, name, size, 1, std::max<Index>(size, 1));
  }

  /// Has `queue` start work that has no outcome to report, and sets the device's `info` to 0.
  /// That comes last, so that a refused argument leaves `info` alone.
  void succeed(int* info, const auto& queue) const {
    const Matrix outcome = column(info, "info", 1);
    queue();
    add({0, outcome}, {0, outcome}, outcome, options);
  }
};

void getrf(const Call& call, int m, int n, Data a, int lda, Data, int* pivots, int* info) {
  const Matrix matrix = call.matrix(a, "A", m, n, lda);
  factor_lu(matrix, pivots ? call.elements(pivots, "pivots", std::min(m, n)) : nullptr,
            call.elements(info, "info", 1), call.options);
}

void getrs(const Call& call, cublasOperation_t op, int n, int nrhs, Data a, int lda,
           const int* pivots, Data b, int ldb, int* info) {
  const Matrix factors = call.matrix(a, "A", n, n, lda);
  call.succeed(info, [&] {
    solve_with_lu(factors, pivots ? call.elements(pivots, "pivots", n) : nullptr, operation_of(op),
                  call.matrix(b, "B", n, nrhs, ldb), call.options);
  });
}

void potrfBatched(const Call& call, cublasFillMode_t mode, int n, Data a, int lda, int* infos,
                  int count) {
  const numerics::Triangle half{call.matrix(a, "A", n, n, lda, count), is_upper(mode)};
  factor_cholesky(half, call.elements(infos, "info", count), call.options);
}

void potrf(const Call& call, cublasFillMode_t mode, int n, Data a, int lda, Data, int, int* info) {
  potrfBatched(call, mode, n, a, lda, info, 1);
}

void potrsBatched(const Call& call, cublasFillMode_t mode, int n, int nrhs, Data a, int lda, Data b,
                  int ldb, int* info, int count = 1) {
  call.succeed(info, [&] {
    solve_with_cholesky({call.matrix(a, "A", n, n, lda, count), is_upper(mode)},
                        call.matrix(b, "B", n, nrhs, ldb, count), call.options);
  });
}
void potrs(const Call& call, auto... arguments) { potrsBatched(call, arguments...); }

void geqrf(const Call& call, int m, int n, Data a, int lda, Data tau, Data, int, int* info) {
  const Matrix matrix = call.matrix(a, "A", m, n, lda);
  call.succeed(info,
               [&] { factor_qr(matrix, call.column(tau, "tau", std::min(m, n)), call.options); });
}

void orgqr(const Call& call, int m, int n, int k, Data a, int lda, Data tau, Data, int, int* info) {
  require(m >= n && n >= k, "m, n and k are {}, {} and {}, but none may exceed the one before", m,
          n, k);
  call.succeed(info, [&] {
    form_q(call.matrix(a, "A", m, n, lda), call.column(tau, "tau", k), call.options);
  });
}
constexpr auto ungqr = orgqr;

void ormqr(const Call& call, cublasSideMode_t side, cublasOperation_t op, int m, int n, int k,
           Data a, int lda, Data tau, Data c, int ldc, Data, int, int* info) {
  const int length = is_right(side) ? n : m;
  require(k <= length, "there cannot be {} reflectors of length {}", k, length);
  require(op != CUBLAS_OP_T || !is_complex(a.type), "a complex Q cannot be merely transposed");
  call.succeed(info, [&] {
    apply_q(call.matrix(a, "A", length, k, lda), call.column(tau, "tau", k), operation_of(op),
            is_right(side), call.matrix(c, "C", m, n, ldc), call.options);
  });
}
constexpr auto unmqr = ormqr;

/// LAPACK's faster routine makes both sets of vectors or neither, so what is not wanted is dropped.
void gesvd(const Call& call, char job_u, char job_vt, int m, int n, Data a, int lda, Data s, Data u,
           int ldu, Data vt, int ldvt, Data, int, Data, int* info) {
  for (const char job : {job_u, job_vt})
    require(std::string_view("ASON").find(job) != std::string_view::npos,
            "a job is not A, S, O or N");
  require(job_u != 'O' || job_vt != 'O', "both sets of vectors cannot replace 'A'");
  const Matrix matrix = call.matrix(a, "A", m, n, lda);
  if (m < n)
    lack("a wide matrix");
  if (n == 0) {
    call.succeed(info, [] {});
    return;
  }
  numerics::Scratch scratch(call.options);
  const auto place = [&](char job, Data data, std::string_view name, int rows, int columns,
                         int pitch) {
    return job == 'A' || job == 'S'
               ? call.matrix(data, name, rows, columns, pitch)
               : scratch.like(Matrix::by_columns(a.type, nullptr, rows, columns, rows), a.type);
  };
  std::optional<numerics::SingularVectors> vectors;
  if (job_u != 'N' || job_vt != 'N')
    vectors = {place(job_u, u, "U", m, job_u == 'A' ? m : n, ldu),
               place(job_vt, vt, "VT", n, n, ldvt)};
  factor_svd(matrix, call.column(s, "S", n), vectors, call.elements(info, "info", 1), call.options);
  if (job_u == 'O')
    numerics::copy(vectors->left, matrix, call.options);
  if (job_vt == 'O')
    numerics::copy(vectors->right_adjoint, call.matrix(a, "A", n, n, lda), call.options);
}

void syevd(const Call& call, cusolverEigMode_t job, cublasFillMode_t mode, int n, Data a, int lda,
           Data w, Data, int, int* info) {
  const numerics::Triangle half{call.matrix(a, "A", n, n, lda), is_upper(mode)};
  find_eigenvalues(half, call.column(w, "W", n),
                   choice(job, CUSOLVER_EIG_MODE_VECTOR, "mode") == CUSOLVER_EIG_MODE_VECTOR,
                   call.elements(info, "info", 1), call.options);
}
constexpr auto heevd = syevd;

} // namespace

HEDDLE_ENTRY(cusolverGetVersion, version.get_number)
HEDDLE_ENTRY(cusolverGetProperty, version.get)
HEDDLE_ENTRY(cusolverDnCreate, create)
HEDDLE_ENTRY(cusolverDnDestroy, destroy)
HEDDLE_ENTRY(cusolverDnSetStream, set_stream)
HEDDLE_ENTRY(cusolverDnGetStream, get_stream)

#define HEDDLE_ROUTINE(X, name, ...) HEDDLE_ENTRY(X##name, name)
#define HEDDLE_SIZE(X, name, ...) HEDDLE_ENTRY(X##name##_bufferSize, ask_for_no_workspace)
HEDDLE_CUSOLVER_ALL(HEDDLE_ROUTINE, HEDDLE_SIZE)

} // namespace heddle::libraries::cusolver

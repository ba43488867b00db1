// Times one of the workloads that `beside-scipy` names, on the arrays that it has saved, and saves
// the result for it to check. Prints the best time in milliseconds. For a dense workload, it then
// prints that of OpenBLAS called directly, which includes a copy of any matrix that it spoils.
//
//   numerics NAME FOLDER

#include <heddle/array.h>

#include <chrono>
#include <cstdio>
#include <dlfcn.h>
#include <functional>
#include <map>

namespace {

namespace xp = heddle::arrays;
namespace la = xp::linalg;
using xp::Array;

struct Inputs {
  Array x;
  xp::sparse::Matrix matrix;
};

#define WORKLOAD(name, ...) {#name, [](const Inputs& in) -> Array { return __VA_ARGS__; }}

const std::map<std::string, std::function<Array(const Inputs&)>> workloads{
    WORKLOAD(matmul, matmul(in.x, in.x)),
    WORKLOAD(solve, la::solve(in.x, in.x(0))),
    WORKLOAD(cholesky, la::cholesky(in.x)),
    WORKLOAD(qr, la::qr(in.x).r),
    WORKLOAD(svd, la::svd(in.x).s),
    WORKLOAD(eigh, la::eigh(in.x).eigenvalues),
    WORKLOAD(fft_long, xp::fft::fft(in.x)),
    WORKLOAD(fft_prime, xp::fft::fft(in.x)),
    WORKLOAD(fft_rows, xp::fft::fft(in.x)),
    WORKLOAD(rfft_2d, xp::fft::rfftn(in.x)),
    WORKLOAD(fft_3d, xp::fft::fftn(in.x)),
    WORKLOAD(stencil_times_vector, matmul(in.matrix, in.x)),
    WORKLOAD(graph_times_vector, matmul(in.matrix, in.x)),
    WORKLOAD(graph_times_matrix, matmul(in.matrix, in.x)),
    WORKLOAD(graph_squared, matmul(in.matrix, in.matrix).data()),
    WORKLOAD(gaussian, xp::image::gaussian_filter(in.x, 2)),
    WORKLOAD(gaussian_colour, xp::image::gaussian_filter(in.x, 2)),
    WORKLOAD(median, xp::image::median_filter(in.x, 5)),
    WORKLOAD(sobel, xp::image::sobel(in.x, 1)),
    WORKLOAD(erosion, xp::image::erosion(in.x, xp::ones({5, 5}))),
    WORKLOAD(rotate, xp::image::rotate(in.x, 30)),
    WORKLOAD(label, xp::image::label(in.x).labels),
};

template <class... Arguments> void fortran(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libopenblas.so.0", RTLD_LAZY);
  void* const routine = library ? dlsym(library, name) : nullptr;
  if (!routine) {
    std::fprintf(stderr, "%s cannot be compared: OpenBLAS is not installed\n", name);
    std::exit(1);
  }
  reinterpret_cast<void (*)(Arguments..., long, long)>(routine)(arguments..., 1, 1);
}

/// Empty unless the workload is dense. The matrix is square, and of doubles.
std::function<void()> direct_call(const std::string& name, const Array& x) {
  static std::vector<double> given, a, b, c, work;
  static std::vector<int> integers;
  static int n, size, info;
  static constexpr double one = 1, zero = 0;
  static constexpr int single = 1;
  const std::map<std::string, std::function<void()>> calls{
      {"matmul",
       [] {
         fortran("dgemm_", "N", "N", &n, &n, &n, &one, given.data(), &n, given.data(), &n, &zero,
                 a.data(), &n);
       }},
      {"solve",
       [] {
         fortran("dgetrf_", &n, &n, (a = given).data(), &n, integers.data(), &info);
         fortran("dgetrs_", "N", &n, &single, a.data(), &n, integers.data(), b.data(), &n, &info);
       }},
      {"cholesky", [] { fortran("dpotrf_", "U", &n, (a = given).data(), &n, &info); }},
      {"qr",
       [] {
         fortran("dgeqrf_", &n, &n, (a = given).data(), &n, c.data(), work.data(), &size, &info);
         fortran("dorgqr_", &n, &n, &n, (b = a).data(), &n, c.data(), work.data(), &size, &info);
       }},
      {"svd",
       [] {
         fortran("dgesdd_", "A", &n, &n, (a = given).data(), &n, &work[size], b.data(), &n,
                 c.data(), &n, work.data(), &size, integers.data(), &info);
       }},
      {"eigh",
       [] {
         const int count = static_cast<int>(integers.size());
         fortran("dsyevd_", "V", "U", &n, (a = given).data(), &n, b.data(), work.data(), &size,
                 integers.data(), &count, &info);
       }},
  };
  if (!calls.contains(name))
    return {};
  n = static_cast<int>(x.extent(0));
  size = 5 * n * n;
  a = b = c = given = x.to_vector<double>();
  work.resize(size + n);
  integers.resize(8 * n);
  return calls.at(name);
}

double milliseconds(const std::function<void()>& act) {
  const auto start = std::chrono::steady_clock::now();
  act();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

} // namespace

int main(int count, char** arguments) {
  if (count != 3 || !workloads.contains(arguments[1])) {
    std::fputs("usage: numerics NAME FOLDER\n", stderr);
    return 2;
  }
  const auto load = [&](const char* name) {
    return xp::load(std::filesystem::path(arguments[2]) / name);
  };
  Inputs inputs{load("x.npy"), {}};
  if (std::filesystem::exists(std::filesystem::path(arguments[2]) / "data.npy"))
    inputs.matrix = xp::sparse::from_csr(load("indptr.npy"), load("indices.npy"), load("data.npy"),
                                         {inputs.x.extent(0), inputs.x.extent(0)});
  const auto& workload = workloads.at(arguments[1]);
  save(std::filesystem::path(arguments[2]) / "result.npy", workload(inputs));

  const std::function<void()> direct = direct_call(arguments[1], inputs.x);
  double best = INFINITY;
  double best_direct = INFINITY;
  for (int round = 0; round < 7; ++round) {
    best = std::min(best, milliseconds([&] { workload(inputs).wait(); }));
    if (direct)
      best_direct = std::min(best_direct, milliseconds(direct));
  }
  std::printf("%f %f\n", best, best_direct);
}

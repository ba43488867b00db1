#include "array/blas.h"

#include "support/library.h"
#include "support/log.h"

#include <climits>
#include <complex>

namespace heddle::arrays {
namespace {

using kernels::Matrices;
using kernels::Product;
using native::Index;

// As in the CBLAS standard.
enum class Storage : int { ByRows = 101 };
enum class Transposition : int { None = 111, Transposed = 112 };

/// Complex factors are passed by address.
template <class T> using Factor = std::conditional_t<std::is_floating_point_v<T>, T, const T&>;

template <class T> struct Routines {
  void (*gemm)(Storage, Transposition, Transposition, int rows, int columns, int depth, Factor<T>,
               const T* left, int left_pitch, const T* right, int right_pitch, Factor<T>, T* result,
               int result_pitch);
  void (*gemv)(Storage, Transposition, int rows, int columns, Factor<T>, const T* matrix, int pitch,
               const T* vector, int step, Factor<T>, T* result, int result_step);

  void bind(Library& library, char letter) {
    library.bind(gemm, fmt::format("cblas_{}gemm", letter).c_str());
    library.bind(gemv, fmt::format("cblas_{}gemv", letter).c_str());
  }
};

using Blas = std::tuple<Routines<float>, Routines<double>, Routines<std::complex<float>>,
                        Routines<std::complex<double>>>;

Expected<Blas> open_blas() {
  Library library = HEDDLE_TRY(Library::open("libopenblas.so.0"));
  Blas blas;
  std::apply([&, letter = "sdcz"](auto&... each) mutable { (each.bind(library, *letter++), ...); },
             blas);
  if (!library.first_missing().empty())
    return user_error(ErrorCode::NotFound, "OpenBLAS lacks {}", library.first_missing());
  return blas;
}

const Expected<Blas>& blas() {
  static const Expected<Blas>& opened = *new Expected<Blas>(open_blas());
  return opened;
}

struct Pitch {
  Transposition transposition;
  int elements;
};

std::optional<Pitch> pitch_of(const Matrices& matrices, Index rows, Index columns) {
  const auto pitch_for = [](Index lines, Index pitch, Index length, Index step) -> int {
    pitch = lines == 1 ? length : pitch;
    return (step == 1 || length == 1) && pitch >= length && pitch <= INT_MAX ? pitch : 0;
  };
  if (const int pitch = pitch_for(rows, matrices.row_stride, columns, matrices.column_stride))
    return Pitch{Transposition::None, pitch};
  if (const int pitch = pitch_for(columns, matrices.column_stride, rows, matrices.row_stride))
    return Pitch{Transposition::Transposed, pitch};
  return std::nullopt;
}

template <class T> void multiply_as(const Product& product) {
  using enum Transposition;
  const Routines<T>& routines = std::get<Routines<T>>(*blas());
  const auto [type, left, right, result, count, rows, depth, columns] = product;
  const Pitch a = *pitch_of(left, rows, depth);
  const Pitch b = *pitch_of(right, depth, columns);
  // The matrix has `outer` rows of the product's depth, unless it is transposed.
  const auto times_vector = [&](bool is_transposed, int outer, const T* matrix, int pitch,
                                const T* vector, int step, T* to) {
    routines.gemv(Storage::ByRows, is_transposed ? Transposed : None, is_transposed ? depth : outer,
                  is_transposed ? outer : depth, 1, matrix, pitch, vector, step, 0, to, 1);
  };
  for (Index matrix = 0; matrix < count; ++matrix) {
    const T* x = reinterpret_cast<const T*>(left.start) + matrix * left.matrix_stride;
    const T* y = reinterpret_cast<const T*>(right.start) + matrix * right.matrix_stride;
    T* to = reinterpret_cast<T*>(result) + matrix * rows * columns;
    if (rows == 1 || columns == 1)
      std::fill_n(to, rows * columns, T()); // Some versions multiply what is there by 0.
    if (columns == 1)
      times_vector(a.transposition == Transposed, rows, x, a.elements, y,
                   b.transposition == None ? b.elements : 1, to);
    else if (rows == 1)
      times_vector(b.transposition == None, columns, y, b.elements, x,
                   a.transposition == None ? 1 : a.elements, to);
    else
      routines.gemm(Storage::ByRows, a.transposition, b.transposition, rows, columns, depth, 1, x,
                    a.elements, y, b.elements, 0, to, columns);
  }
}

} // namespace

bool suits_blas(const Matrices& matrices, Index rows, Index columns) {
  return pitch_of(matrices, rows, columns).has_value();
}

bool blas_can_multiply(const Product& product) {
  if (!is_floating(product.type) ||
      std::max({product.rows, product.depth, product.columns}) > INT_MAX)
    return false;
  if (!blas())
    log_once("matmul is slow without OpenBLAS: " + blas().error().message);
  return blas().has_value();
}

void multiply_with_blas(const Product& product) {
  switch (product.type) {
  case float32: return multiply_as<float>(product);
  case float64: return multiply_as<double>(product);
  case complex64: return multiply_as<std::complex<float>>(product);
  default: return multiply_as<std::complex<double>>(product);
  }
}

} // namespace heddle::arrays

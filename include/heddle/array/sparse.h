// Sparse matrices, with the names of SciPy's. Making one waits for its number of entries.
#pragma once

#include "creation.h"
#include "elementwise.h"

#include <filesystem>

#pragma GCC visibility push(default)
namespace heddle::arrays::sparse {

/// Where each entry is, and its value.
struct Coo {
  Array rows;
  Array columns;
  Array values;
};

/// A value like an Array, with fewer than 2^31 rows and columns. It is kept as compressed rows,
/// each in order and with no column twice. An entry stays one even if it is 0.
class Matrix {
public:
  /// It can only be assigned to.
  Matrix() = default;

  Shape shape() const { return {rows_, columns_}; }
  Dtype dtype() const { return data_.dtype(); }
  Device device() const { return data_.device(); }
  Index nnz() const { return data_.size(); }

  // Both lists are int32, unless there are too many entries for that.
  const Array& indptr() const { return indptr_; }
  const Array& indices() const { return indices_; }
  const Array& data() const { return data_; }

  /// The same places with other values, such as `abs(matrix.data())`.
  Matrix with_data(Operand values) const;
  Matrix without_zeros(Site site = Site::here()) const;
  Matrix T(Site site = Site::here()) const;
  Matrix to(Device device, Site site = Site::here()) const;
  Coo to_coo(Site site = Site::here()) const;
  Array to_dense(Site site = Site::here()) const;

private:
  friend struct Assembly;

  Index rows_ = 0;
  Index columns_ = 0;
  Array indptr_;
  Array indices_;
  Array data_;
};

// Entries may come in any order, and those in one place are added. The lists are broadcast
// together.
Matrix from_coo(Operand rows, Operand columns, Operand values, const Shape& shape);
Matrix from_csr(Operand indptr, Operand indices, Operand data, const Shape& shape);
Matrix from_dense(Operand x);

Matrix add(const Matrix& a, const Matrix& b, Site site = Site::here());
Matrix subtract(const Matrix& a, const Matrix& b, Site site = Site::here());
/// Element by element, where both have an entry.
Matrix multiply(const Matrix& a, const Matrix& b, Site site = Site::here());
/// Each entry by a scalar, or by an array that is broadcast to the matrix.
Matrix multiply(const Matrix& a, Operand x);
Matrix divide(const Matrix& a, Operand x);

/// A dense operand has one or two axes.
Array matmul(const Matrix& a, Operand x);
Array matmul(Operand x, const Matrix& a);
Matrix matmul(const Matrix& a, const Matrix& b, Site site = Site::here());

// By default over everything. The places that have no entry count as 0.
Array sum(const Matrix& a, std::optional<int> axis = {}, Site site = Site::here());
Array mean(const Matrix& a, std::optional<int> axis = {}, Site site = Site::here());
Array min(const Matrix& a, std::optional<int> axis = {}, Site site = Site::here());
Array max(const Matrix& a, std::optional<int> axis = {}, Site site = Site::here());
Array diagonal(const Matrix& a, Site site = Site::here());

struct MarketFile {
  /// Each row takes memory even if it is empty, so a short file could ask for gigabytes.
  Index max_rows = Index{1} << 27;
  AnyDevice device{};
};

/// Matrix Market, in either of its formats and with any symmetry. The values are float64, int64 or
/// complex128; those of a pattern are 1.0.
Matrix load_matrix_market(const std::filesystem::path& path, const MarketFile& options = {},
                          Site site = Site::here());
void save_matrix_market(const std::filesystem::path& path, const Matrix& a,
                        Site site = Site::here());

#pragma GCC visibility pop

inline Matrix operator+(const Matrix& a, const Matrix& b) { return add(a, b, {}); }
inline Matrix operator-(const Matrix& a, const Matrix& b) { return subtract(a, b, {}); }
inline Matrix operator-(const Matrix& a) { return a.with_data({negative({a.data(), {}}), {}}); }
inline Matrix operator*(const Matrix& a, const Matrix& b) { return multiply(a, b, {}); }
inline Matrix operator*(const Matrix& a, Operand x) { return multiply(a, std::move(x)); }
inline Matrix operator*(Operand x, const Matrix& a) { return multiply(a, std::move(x)); }
inline Matrix operator/(const Matrix& a, Operand x) { return divide(a, std::move(x)); }

} // namespace heddle::arrays::sparse

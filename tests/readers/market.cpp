// Matrix Market. What is read must be a sound matrix of compressed rows.
#include "readers/array_files.h"

#include <algorithm>

namespace heddle::readers {
namespace {

void assert_sound(const arrays::sparse::Matrix& matrix) {
  const std::vector<int> starts = matrix.indptr().to_vector<int>();
  const std::vector<int> columns = matrix.indices().to_vector<int>();
  HEDDLE_ASSERT(std::ssize(starts) == matrix.shape()[0] + 1 && std::ranges::is_sorted(starts));
  HEDDLE_ASSERT(starts.front() == 0 && starts.back() == matrix.nnz());
  for (std::size_t row = 1; row < starts.size(); ++row)
    for (int entry = starts[row - 1], least = 0; entry < starts[row]; least = columns[entry++] + 1)
      HEDDLE_ASSERT(columns[entry] >= least && columns[entry] < matrix.shape()[1]);
}

} // namespace

Status try_reading(std::string_view input) {
  return try_as_file(input, [](const std::filesystem::path& file) {
    assert_sound(arrays::sparse::load_matrix_market(file, {.max_rows = 1000}));
  });
}

std::vector<Case> cases() {
  const std::string list = "%%MatrixMarket matrix coordinate ";
  const std::string array = "%%MatrixMarket matrix array ";
  return {
      {"real", list + "real general\n% A note\n2 3 3\n2 1 1.5\n1 3 -2e3\n2 1 +4\n"},
      {"pattern", "\xef\xbb\xbf" + list + "pattern symmetric\r\n3 3 2\r\n2 1\r\n3 3\r\n"},
      {"hermitian", list + "complex hermitian\r2 2 1\r2 1 1 inf"},
      {"skew", array + "integer skew-symmetric\n3 3\n1\n0\n-7\n"},
      {"dense", array + "unsigned-integer general\n2 2\n1\n0\n3\n18446744073709551615\n"},
      {"no-entries", list + "double general\n0 0 0\n"},
      {"empty", "", "does not start with %%MatrixMarket"},
      {"too-many-rows", list + "real general\n2000000000 1 0\n", "are more than max_rows"},
      {"too-many-entries", list + "real general\n1 1 999999999999\n", "the file is cut short"},
      {"stray-index", list + "real general\n1 1 1\n1 2 0\n", "the index 2 is not from 1 to 1"},
      {"least-integer", array + "integer skew-symmetric\n2 2\n-9223372036854775808\n",
       ":3: the matrix is skew-symmetric, but the negative of -9223372036854775808 is not"},
      {"unsigned-skew", list + "unsigned-integer skew-symmetric\n2 2 1\n2 1 5\n",
       ":3: the matrix is skew-symmetric, but the negative of 5 is not a uint64"},
      {"both-halves", list + "pattern symmetric\n2 2 2\n1 2\n2 1\n", "on both sides"},
  };
}

} // namespace heddle::readers

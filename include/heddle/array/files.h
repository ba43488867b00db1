// Arrays in files. A file is replaced whole or not at all.
#pragma once

#include "array.h"

#include <filesystem>

#pragma GCC visibility push(default)
namespace heddle::arrays {

struct Part {
  Slice rows{}; ///< Of the first axis. Only the stretch of the file that holds them is read.
  std::optional<Device> device{};
};

/// NumPy's .npy, of any version, order and endianness. `bfloat16` is stored as ml_dtypes does.
Array load(const std::filesystem::path& path, const Part& part = {}, Site site = Site::here());
void save(const std::filesystem::path& path, Operand x);

struct Raw {
  std::uint64_t offset = 0; ///< In bytes.
  bool big_endian = false;
  Slice rows{};
  std::optional<Device> device{};
};

/// Bare elements, row after row. The first extent may be -1, for all that the file has.
Array load_raw(const std::filesystem::path& path, Dtype type, const Shape& shape = {-1},
               const Raw& raw = {}, Site site = Site::here());
void save_raw(const std::filesystem::path& path, Operand x);

struct Text {
  Dtype dtype = float64;
  /// By default a semicolon, tab or comma, whichever the numbers have first, or else blanks.
  std::optional<char> delimiter{};
  char decimal = '.';
  /// By default, those at the top that hold no number.
  std::optional<Index> skip_rows{};
  std::optional<Device> device{};
};

/// A table of real numbers in UTF-8, as an array with two axes. Blank rows and those that start
/// with '#' are passed over. An empty field is NaN, and a spreadsheet's #N/A or the like is
/// refused.
Array load_text(const std::filesystem::path& path, const Text& text = {}, Site site = Site::here());
/// With the fewest digits that read back exactly. An array with one axis is a column.
void save_text(const std::filesystem::path& path, Operand x, char delimiter = ',');

} // namespace heddle::arrays
#pragma GCC visibility pop

// NumPy's .npy. What is read must fit in the file, and so must a stretch of its rows.
#include "readers/array_files.h"

namespace heddle::readers {
namespace {

std::string npy_file(std::string_view header, std::size_t element_bytes = 0, char version = 1) {
  const auto length = static_cast<std::uint32_t>(header.size());
  std::string file = std::string("\x93NUMPY") + version + '\0';
  file += text_of(std::as_bytes(std::span(&length, 1)).first(version == 1 ? 2 : 4));
  return file + std::string(header) + std::string(element_bytes, '\1');
}

std::string header_of(std::string_view type, std::string_view shape, bool is_by_columns = false) {
  return fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type,
                     is_by_columns ? "True" : "False", shape);
}

} // namespace

Status try_reading(std::string_view input) {
  return try_as_file(input, [&](const std::filesystem::path& file) {
    const arrays::Array whole = arrays::load(file);
    HEDDLE_ASSERT(std::cmp_less(whole.size() * itemsize(whole.dtype()), input.size()));
    if (whole.ndim() == 0)
      return;
    const arrays::Array odd_rows = arrays::load(file, {.rows = arrays::slice(1, {}, 2)});
    HEDDLE_ASSERT(odd_rows.extent(0) == whole.extent(0) / 2);
  });
}

std::vector<Case> cases() {
  return {
      {"matrix", npy_file(header_of("<f4", "(2, 3)"), 24)},
      {"by-columns", npy_file(header_of(">c16", "(3, 2)", true), 96, 2)},
      {"number", npy_file(header_of("|b1", "()"), 1, 3)},
      {"python-2", npy_file(R"({"shape": (4L,), "descr": "=u2", "fortran_order": False})", 8)},
      {"no-elements", npy_file(header_of("<V2", "(0, 99999999999)"))},
      {"empty", "", "is not a .npy file"},
      {"archive", "PK\3\4 and more", "but an archive such as .npz"},
      {"newer", npy_file("", 0, 4), "is of version 4 of .npy"},
      {"huge-header", std::string("\x93NUMPY\2\0\xff\xff\xff\xff", 12), "the limit is 65535"},
      {"records", npy_file("{'descr': [('a', '<i4')]}"), "holds records"},
      {"objects", npy_file(header_of("|O", "(1,)")), "holds the type \"|O\""},
      {"negative-extent", npy_file(header_of("<i8", "(-1,)")), "an extent should come before"},
      {"cut-short", npy_file(header_of("<f8", "(1000000000000,)"), 8), "is too short"},
      {"countless", npy_file(header_of("<f8", "(4294967296, 4294967296)")), "more than 2^58"},
  };
}

} // namespace heddle::readers

// Delimited text. The bits of the first byte choose the options, and the rest is the file.
#include "readers/array_files.h"

#include <array>

namespace heddle::readers {
namespace {

enum Choice : char { Doubles, Bytes, Words, Truths, Commas = 4, Bars = 8, Skips = 16 };

arrays::Text options_for(char choices) {
  constexpr std::array types{arrays::float64, arrays::int8, arrays::uint64, arrays::bool_};
  return {.dtype = types[choices & Truths],
          .delimiter = choices & Bars ? std::optional('|') : std::nullopt,
          .decimal = choices & Commas ? ',' : '.',
          .skip_rows = choices & Skips ? std::optional(1) : std::nullopt};
}

} // namespace

Status try_reading(std::string_view input) {
  if (input.empty())
    return {};
  return try_as_file(input.substr(1), [&](const std::filesystem::path& file) {
    const arrays::Array table = arrays::load_text(file, options_for(input.front()));
    HEDDLE_ASSERT(table.ndim() == 2 && std::cmp_less(table.size(), 2 * input.size()));
  });
}

std::vector<Case> cases() {
  const auto with = [](int choices, const std::string& text) { return char(choices) + text; };
  return {
      {"titled", with(Doubles, "\xef\xbb\xbfx,\"y, z\"\r\n# A note\r\n1.5,\r\n-2e3,nan\r\n")},
      {"blanks", with(Bytes, "1  2 3\r4 5 -128\r")},
      {"decimal-commas", with(Commas, "1,5;2;\n3;4,25;\n")},
      {"bars", with(Words | Bars | Skips, "2024\n1|18446744073709551615\n")},
      {"empty", with(Doubles, ""), "holds no numbers"},
      {"ragged", with(Doubles, "1,2\n3\n"), ":2: this row has 1 fields, but the first has 2"},
      {"out-of-range", with(Truths, "1,2\n"), ":1: \"2\" is not a bool"},
      {"spreadsheet-error", with(Doubles, "1\n#N/A\n"), ":2: \"#N/A\" is not a float64"},
  };
}

} // namespace heddle::readers

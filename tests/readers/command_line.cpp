// What the user tells the command and the runtime. The first byte says which reader gets the rest.
#include "readers/reader.h"
#include "readers/scratch.h"
#include "runtime/settings.h"
#include "tools/cc/dependencies.h"
#include "tools/cc/words.h"
#include "tools/heddle/suppressions.h"

#include <algorithm>
#include <array>
#include <fmt/ranges.h>

namespace heddle::readers {
namespace {

enum Kind : char { Flags = 'c', Rule = 'd', Variables = 'e', Suppression = 's' };

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// The first line is the command's, the second is the file `a`, and the rest is the file `b`.
Status try_flags(std::string text) {
  // No options file may be outside the scratch folder.
  std::ranges::replace(text, '/', '_');
  std::string_view rest = text;
  const Arguments arguments = cc::split_words(take_line(rest));
  HEDDLE_TRY(write_file(scratch_folder() / "a", bytes_of(take_line(rest))));
  HEDDLE_TRY(write_file(scratch_folder() / "b", bytes_of(rest)));

  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(scratch_folder());
  const Expected<cc::Options> options = cc::parse_options(arguments);
  HEDDLE_ASSERT(options || !cc::parse_program_options(arguments));
  std::filesystem::current_path(before);

  const unsigned architecture = HEDDLE_TRY(options).architecture();
  HEDDLE_ASSERT(architecture >= 10 && architecture <= 999);
  return {};
}

Expected<Arguments> prerequisites_in(std::string_view rule) {
  Arguments files;
  HEDDLE_TRY(cc::read_prerequisites(file_holding(rule).path(), files));
  return files;
}

/// The names that are read must survive being written as a rule.
Status try_rule(std::string_view rule) {
  const Arguments files = HEDDLE_TRY(prerequisites_in(rule));
  const std::string written = cc::make_rule({.phony_targets = true}, "a.o", files);
  HEDDLE_ASSERT(HEDDLE_TRY(prerequisites_in(written)) == files);
  return {};
}

/// Each line is the value of one variable.
Status try_variables(std::string_view lines) {
  for (const char* variable : std::array{"HEDDLE_DEVICE", "HEDDLE_THREADS", "HEDDLE_CPU",
                                         "HEDDLE_STRICT", "HEDDLE_TUNE", task_variable})
    ::setenv(variable, std::string(take_line(lines)).c_str(), /*replace=*/1);
  const Settings settings = HEDDLE_TRY(Settings::from_environment());
  HEDDLE_ASSERT(settings.threads != 0U);
  for (const DeviceSelector& selector : settings.devices)
    HEDDLE_ASSERT(selector.text().starts_with(name_of(selector.kind)));
  return {};
}

Status try_suppressions(std::string_view text) {
  Suppressions suppressions;
  HEDDLE_TRY(suppressions.read(file_holding(text).path()));
  const SourceLocation frame{.function = "sum<float>", .file = "src/sum.cu", .line = 12};
  if (!suppressions.covers({.kind = Check::Race, .traces = {{.frames = {frame}}}}))
    return user_error(ErrorCode::NotFound, "the race in sum is not suppressed");
  return {};
}

} // namespace

Status try_reading(std::string_view input) {
  if (input.empty())
    return {};
  const std::string_view rest = input.substr(1);
  switch (input.front()) {
  case Rule: return try_rule(rest);
  case Variables: return try_variables(rest);
  case Suppression: return try_suppressions(rest);
  default: return try_flags(std::string(rest));
  }
}

std::vector<Case> cases() {
  const auto of = [](Kind kind, const std::string& rest) { return char{kind} + rest; };
  const auto naming_often = [](std::string_view file) {
    return fmt::format("-optf {}\n", fmt::join(std::vector(40, file), ","));
  };
  return {
      {"compile", of(Flags, "-O3 -std=c++20 -DA=1,B -I inc -isystem sys -x cu -c a.cpp -o a.o")},
      {"architectures", of(Flags, R"(-arch=sm_90 -gencode 'arch=compute_80,code=[sm_80,"x"]')")},
      {"link", of(Flags, R"(a.o b.so.1 -lm -L. -Xlinker -z\\,now -Xcompiler "-Wall -g" -t4 -run)")},
      {"dependencies", of(Flags, "-MD -MF a.d -MT a.o -MP --default-stream per-thread -rdc=true")},
      {"sycl", of(Flags, "-fsycl -Xs x -D A,B -qopenmp -xHost -ffp-contract=off -Wall a.cpp")},
      {"options-files",
       of(Flags, "--options-file a,b\n-optf b -ptx\n-Werror all-warnings\n'a.cu'")},
      {"circular-file", of(Flags, "-optf a\n-optf b\n-optf a"), "'a' includes itself"},
      {"countless-files", of(Flags, naming_often("a") + naming_often("b")),
       "is one too many; a command may read 1024"},
      {"missing-file", of(Flags, "-optf c"), "cannot read 'c'"},
      {"missing-value", of(Flags, "-o"), "'-o' needs a value"},
      {"missing-sycl-value", of(Flags, "-fsycl -D"), "'-D' needs a value"},
      {"lone-dash", of(Flags, "-"), "unknown flag '-'"},
      {"huge-architecture", of(Flags, "-arch=sm_99999999999"), "is not a valid value for -arch"},
      {"unsupported", of(Flags, "-fsycl -qmkl"), "'-qmkl' is not supported"},

      {"rule", of(Rule, "a.o: a.cu my\\ file.h \\\n  $$x.h \\#y.h a.cu\n\nb.h:\n")},
      {"backslashes", of(Rule, R"(a.o: a\b a\\\ b a\\#b c\\ d\)")},
      {"empty-rule", of(Rule, "")},

      {"variables", of(Variables, "cpu,cuda:1,opencl\n4\navx2\n1\nalways\nmemory,race")},
      {"profile", of(Variables, "reference\n\nsse4\n0\nnever\nprofile")},
      {"unknown-device", of(Variables, "cpu,"), "HEDDLE_DEVICE names an unknown device ''"},
      {"too-many-threads", of(Variables, "\n4294967297"), "must be a number from 1 to 4096"},

      {"suppressions",
       of(Suppression, "\xEF\xBB\xBF# Known\r\nleak, fault : *\rrace:s[tu]m.cu:1?")},
      {"other-suppressions", of(Suppression, "all:product*"), "is not suppressed"},
      {"no-pattern", of(Suppression, "\nrace"), ":2: a suppression is KINDS:PATTERN"},
      {"unknown-kind", of(Suppression, "rice:*"), ":1: 'rice' is not a kind of finding"},
  };
}

} // namespace heddle::readers

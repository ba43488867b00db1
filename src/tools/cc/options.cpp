#include "tools/cc/options.h"

#include "support/files.h"
#include "support/text.h"
#include "tools/cc/flags.h"
#include "tools/cc/sycl_flags.h"
#include "tools/cc/words.h"

#include <algorithm>
#include <array>
#include <map>

namespace heddle::cc {
namespace {

/// A word of the command line that names a flag, and perhaps holds its value too.
struct FlagUse {
  const Flag* flag;
  std::optional<std::string> value{};
};

std::optional<FlagUse> find_flag(const std::string& word) {
  const bool is_long = word.starts_with("--");
  const std::string text = word.substr(is_long ? 2 : 1);
  const std::size_t equals = text.find('=');
  for (const Flag& flag : all_flags()) {
    if (text.substr(0, equals) != (is_long ? flag.long_name : flag.short_name))
      continue;
    if (equals == std::string::npos)
      return FlagUse{&flag};
    if (flag.takes != Takes::Nothing)
      return FlagUse{&flag, text.substr(equals + 1)};
  }

  // These may also touch their values, as in -O3 and -Iinclude.
  constexpr std::array joinable{"D", "U", "I", "L", "l", "O", "t", "isystem"};
  for (const std::string_view name : joinable) {
    if (is_long || !text.starts_with(name))
      continue;
    const std::string value = text.substr(name.size());
    if (name != "t" || value.find_first_not_of("0123456789") == std::string::npos)
      return FlagUse{&*std::ranges::find(all_flags(), name, &Flag::short_name), value};
  }
  return std::nullopt;
}

Status read_arguments(Options& options, const Arguments& arguments, int depth);

Status read_options_file(Options& options, const Path& path, int depth) {
  constexpr int max_depth = 16;
  if (depth == max_depth)
    return user_error(ErrorCode::InvalidValue, "the options file '{}' includes itself",
                      path.string());
  // A few files that each name the next several times would be read for ever.
  constexpr std::size_t max_files = 1024;
  if (options.options_files.size() == max_files)
    return user_error(ErrorCode::InvalidValue,
                      "the options file '{}' is one too many; a command may read {}", path.string(),
                      max_files);
  options.options_files.push_back(path);
  const Bytes text = HEDDLE_TRY(read_file(path));
  return read_arguments(options, split_words(without_byte_order_mark(text_of(text))), depth + 1);
}

Status read_arguments(Options& options, const Arguments& arguments, int depth) {
  options.sycl |= std::ranges::count(arguments, "-fsycl") > 0;
  for (auto next = arguments.begin(); next != arguments.end();) {
    if (const std::size_t taken =
            options.sycl ? HEDDLE_TRY(read_sycl_flag(options, {next, arguments.end()})) : 0) {
      next += taken;
      continue;
    }
    const std::string& word = *next++;
    if (!word.starts_with('-')) {
      options.inputs.push_back({word});
      continue;
    }
    std::optional<FlagUse> use = find_flag(word);
    if (!use) {
      options.unknown_flags.push_back(word);
      continue;
    }

    const Flag& flag = *use->flag;
    if (!flag.action)
      return user_error(ErrorCode::NotSupported, "'{}' is not supported", word);
    if (flag.takes != Takes::Nothing && !use->value) {
      if (next == arguments.end())
        return user_error(ErrorCode::InvalidValue, "'{}' needs a value", word);
      use->value = *next++;
    }
    const std::string text = use->value.value_or("");
    for (const std::string& value :
         flag.takes == Takes::List ? split_list(text) : Arguments{text}) {
      if (flag.long_name == options_file_flag)
        HEDDLE_TRY(read_options_file(options, value, depth));
      else if (!flag.action(options, value))
        return user_error(ErrorCode::InvalidValue, "'{}' is not a valid value for -{}", value,
                          flag.short_name);
    }
  }
  return {};
}

} // namespace

Language language_of(const Path& path) {
  using enum Language;
  static const std::map<Path, Language> languages{
      {".cu", Cuda}, {".cpp", Cxx},      {".cc", Cxx},        {".cxx", Cxx},     {".C", Cxx},
      {".c", C},     {".o", Binary},     {".obj", Binary},    {".a", Binary},    {".so", Binary},
      {".ptx", Ptx}, {".cubin", Binary}, {".fatbin", Binary}, {".ltoir", Binary}};
  if (const auto found = languages.find(path.extension()); found != languages.end())
    return found->second;
  return path.filename().string().find(".so.") == std::string::npos ? Unknown : Binary;
}

unsigned Options::architecture() const {
  if (architectures.empty())
    return default_architecture;
  unsigned chosen = std::ranges::min(architectures);
  for (const unsigned candidate : architectures)
    if (candidate <= native_architecture)
      chosen = std::max(chosen, candidate);
  return chosen;
}

Expected<Options> parse_options(const Arguments& arguments) {
  Options options;
  HEDDLE_TRY(read_arguments(options, arguments, 0));
  if (!options.forward_unknown && !options.sycl && !options.unknown_flags.empty())
    return user_error(ErrorCode::InvalidValue,
                      "unknown flag '{}'; flags for the host compiler go after -Xcompiler",
                      options.unknown_flags.front());
  std::ranges::copy(options.unknown_flags, std::back_inserter(options.host_flags));
  if (options.device_format && (options.goal == Goal::Archive || options.goal == Goal::Run))
    return user_error(ErrorCode::InvalidValue,
                      "-ptx, -cubin and -fatbin do not go with -lib or -run");
  if (options.device_format && options.goal == Goal::Link)
    options.goal = Goal::Objects;
  for (Input& input : options.inputs) {
    input.language = language_of(input.path);
    if (options.language && input.language != Language::Binary)
      input.language = *options.language;
    input.native =
        options.native && (input.language == Language::Cuda || input.language == Language::Cxx);
    input.sycl = options.sycl && input.language == Language::Cxx;
  }
  return options;
}

Expected<Options> parse_program_options(const Arguments& arguments) {
  Options options = HEDDLE_TRY(parse_options(arguments));
  if (options.goal != Goal::Link || options.shared || options.dry_run || !options.output.empty() ||
      options.dependencies.while_compiling)
    return user_error(ErrorCode::InvalidValue,
                      "flags that choose the output, such as -c and -o, are only for 'heddle cc'");
  return options;
}

} // namespace heddle::cc

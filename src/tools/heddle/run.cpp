#include "tools/heddle/run.h"

#include "protocol/encoding.h"
#include "support/cache.h"
#include "tools/cc/build.h"
#include "tools/cc/toolkit.h"

#include <algorithm>
#include <chrono>
#include <sys/stat.h>
#include <unistd.h>

namespace heddle {
namespace {

using cc::Path;
using Clock = std::chrono::system_clock;

struct Ingredient {
  std::string path;
  Digest digest;
};

/// An entry in the cache.
struct BuiltProgram {
  std::vector<Ingredient> ingredients;
  Bytes executable;
};

/// The last time that anything about the file changed. Unlike its modification time, no tool can
/// set this back.
Clock::time_point change_time(const Path& file) {
  struct stat status{};
  ::stat(file.c_str(), &status);
  return Clock::from_time_t(status.st_ctim.tv_sec) +
         std::chrono::nanoseconds(status.st_ctim.tv_nsec);
}

/// Tools and shared libraries are too large to read at each run, and are replaced, not edited.
Digest identify_by_time(const Path& file) {
  return Digest::of(encode(change_time(file).time_since_epoch().count()));
}

Digest identify(const Path& file) {
  if (file.extension() == ".so" || file.filename().string().find(".so.") != std::string::npos)
    return identify_by_time(file);
  const Expected<Bytes> contents = read_file(file);
  return contents ? Digest::of(*contents) : Digest();
}

/// Stands for all that affects the build, except the files that it reads.
Digest cache_key(const Arguments& compiler_arguments) {
  std::error_code ignored;
  const Installation& installation = Installation::current();
  Arguments facts{"heddle run", std::filesystem::current_path(ignored), installation.root};
  const auto add_tool = [&](const Path& tool) { facts.push_back(identify_by_time(tool).hex()); };
  add_tool("/proc/self/exe");
  add_tool(installation.compile_program());
  std::ranges::for_each(cc::clang_files(), add_tool);
  for (const auto& [variable, folders] : cc::search_paths_without_toolkits())
    facts.insert(facts.end(), {variable, folders});
  facts.insert(facts.end(), compiler_arguments.begin(), compiler_arguments.end());
  return Digest::of(encode(facts));
}

std::optional<Bytes> find_program(const DiskCache& cache, Digest key) {
  const std::optional<Bytes> entry = cache.load(key);
  std::optional<BuiltProgram> program = entry ? decode<BuiltProgram>(*entry) : std::nullopt;
  const auto is_unchanged = [](const Ingredient& file) {
    return identify(file.path) == file.digest;
  };
  if (!program || !std::ranges::all_of(program->ingredients, is_unchanged))
    return std::nullopt;
  return std::move(program->executable);
}

Expected<Bytes> build_program(const cc::Options& options, const DiskCache& cache, Digest key) {
  const Clock::time_point start = Clock::now();
  const std::unique_ptr<cc::Build> build = HEDDLE_TRY(cc::Build::start(options));
  const Path output = build->intermediate("program", "out");
  HEDDLE_TRY(build->link(HEDDLE_TRY(build->compile_all()), output));

  BuiltProgram program{.executable = HEDDLE_TRY(read_file(output))};
  for (const Arguments& files : {build->files_read(), options.options_files})
    for (const std::string& file : files)
      program.ingredients.push_back({file, identify(file)});
  // A file that was saved during the build may no longer hold what the compiler read.
  if (std::ranges::none_of(program.ingredients,
                           [&](const Ingredient& file) { return change_time(file.path) > start; }))
    cache.store(key, encode(program));
  return std::move(program.executable);
}

} // namespace

Expected<Executable> build_or_recall(const Arguments& compiler_arguments) {
  const cc::Options options = HEDDLE_TRY(cc::parse_program_options(compiler_arguments));
  const DiskCache cache;
  const Digest key = cache_key(compiler_arguments);
  std::optional<Bytes> executable = find_program(cache, key);
  if (!executable)
    executable = HEDDLE_TRY(build_program(options, cache, key));

  return Executable{options.inputs.front().path.stem(), *std::move(executable)};
}

Status build_and_run(const Arguments& compiler_arguments, Arguments program_arguments) {
  const auto [name, contents] = HEDDLE_TRY(build_or_recall(compiler_arguments));
  // From memory, since the cache may be read-only, or on a file system that forbids execution.
  const Descriptor file = HEDDLE_TRY(make_memory_file("program", contents));
  program_arguments.insert(program_arguments.begin(), name);
  ::fexecve(file.get(), null_terminated(program_arguments).data(), environ);
  return errno_error(fmt::format("cannot start '{}'", name));
}

} // namespace heddle

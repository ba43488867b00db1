#include "tools/cc/build.h"

#include "tools/cc/dependencies.h"
#include "tools/cc/images.h"
#include "tools/cc/toolkit.h"

#include "protocol/native_source.h"
#include <cstdlib>
#include <unistd.h>

namespace heddle::cc {
namespace {

Status check_inputs(const Options& options) {
  if (options.inputs.empty())
    return user_error(ErrorCode::InvalidValue, "no input files");
  for (const Input& input : options.inputs) {
    const std::string name = input.path;
    if (::access(name.c_str(), R_OK) != 0)
      return errno_error(fmt::format("cannot read '{}'", name));
    if (input.language == Language::Unknown)
      return user_error(ErrorCode::NotSupported,
                        "'{}' is not CUDA, C++, C, an object or a library by its suffix; "
                        "-x sets the language of a source",
                        name);
    if (std::error_code ignored; equivalent(input.path, options.output, ignored))
      return user_error(ErrorCode::InvalidValue, "the output would overwrite the input '{}'", name);
  }
  return {};
}

Expected<Path> make_intermediate_folder(const Options& options) {
  if (options.keep) {
    std::error_code reported_on_first_use;
    create_directories(options.keep_folder, reported_on_first_use);
    return options.keep_folder;
  }
  return make_temporary_folder();
}

/// Keeps Make from taking a rejected output for a good one.
template <class T> Expected<T> discard_on_failure(const Path& output, Expected<T> result) {
  if (std::error_code ignored; !result && is_regular_file(output, ignored))
    remove(output, ignored);
  return result;
}

} // namespace

Expected<std::unique_ptr<Build>> Build::start(Options options) {
  HEDDLE_TRY(avoid_real_toolkits(options));
  HEDDLE_TRY(check_inputs(options));
  HEDDLE_TRY(adapt_to_clang(options));
  std::unique_ptr<Build> build(new Build(std::move(options)));
  build->folder_ = HEDDLE_TRY(make_intermediate_folder(build->options_));
  return build;
}

Build::~Build() {
  if (std::error_code ignored; !options_.keep && !folder_.empty())
    remove_all(folder_, ignored);
}

Path Build::intermediate(const Path& source, std::string_view suffix) {
  return folder_ / fmt::format("{}.{}.{}", source.stem().string(), intermediates_++, suffix);
}

Status Build::perform(const Command& command) {
  if (options_.verbose || options_.dry_run)
    fmt::print(stderr, "#$ {}\n", command.text());
  last_status_ = options_.dry_run ? 0 : HEDDLE_TRY(command.run());
  if (last_status_ != 0)
    return user_error(ErrorCode::CompileFailed, "");
  return {};
}

Status Build::run_pass(const Input& source, Pass pass, const Arguments& flags, Arguments& files) {
  const Path rule = intermediate(source.path, "d");
  const char* listing = options_.dependencies.system_headers ? "-MD" : "-MMD";
  HEDDLE_TRY(perform(
      clang_pass(options_, source, pass).add({listing, "-MT", "object", "-MF", rule}).add(flags)));
  if (options_.dry_run)
    return {};
  HEDDLE_TRY(read_prerequisites(rule, files_read_));
  HEDDLE_TRY(read_prerequisites(rule, files));
  return check_no_toolkit_headers(files);
}

Status Build::pack(const Path& bitcode, const Path& image) {
  if (options_.verbose || options_.dry_run)
    fmt::print(stderr, "#$ # heddle-compile packs {} into {}\n", bitcode.string(), image.string());
  if (options_.dry_run)
    return {};
  PackRequest request{.bitcode = HEDDLE_TRY(read_file(bitcode)),
                      .relocatable = options_.relocatable,
                      .flush_subnormals = options_.flush_subnormals.value_or(options_.fast_math),
                      .architecture = options_.architecture()};
  return write_file(image, HEDDLE_TRY(compiler_.ask(std::move(request))).image);
}

Status Build::preprocess(const Input& source, const Path& output) {
  const Pass pass = source.language == Language::Cuda ? Pass::Device : Pass::Host;
  return perform(clang_pass(options_, source, pass).add({"-E", "-o", output}));
}

Expected<Arguments> Build::scan(const Input& source) {
  const Arguments flags{"-E", "-o", "/dev/null"};
  Arguments files;
  if (source.has_kernels())
    HEDDLE_TRY(run_pass(source, Pass::Device, flags, files));
  HEDDLE_TRY(run_pass(source, Pass::Host, flags, files));
  return files;
}

Expected<Path> Build::make_image(const Input& source, Arguments flags, Arguments& files) {
  const Path bitcode = intermediate(source.path, "bc");
  Path image = intermediate(source.path, "image");
  flags.insert(flags.end(), {"-c", "-emit-llvm", "-o", bitcode});
  HEDDLE_TRY(run_pass(source, Pass::Device, flags, files));
  HEDDLE_TRY(pack(bitcode, image));
  return image;
}

Expected<Bytes> Build::compile_image(const Input& source) {
  Arguments files;
  return read_file(HEDDLE_TRY(make_image(source, {}, files)));
}

Expected<Arguments> Build::compile_as_given(const Input& source, const Path& object) {
  Arguments files;
  Arguments flags =
      source.native ? matching_flags(intermediate(source.path, "kernels")) : detection_flags();
  if (source.has_kernels())
    std::ranges::copy(embedding_flags(HEDDLE_TRY(make_image(source, flags, files))),
                      std::back_inserter(flags));
  flags.insert(flags.end(), {"-c", "-o", object});
  HEDDLE_TRY(discard_on_failure(object, run_pass(source, Pass::Host, flags, files)));
  return files;
}

Expected<Arguments> Build::compile(const Input& source, const Path& object) {
  Expected<Arguments> files = compile_as_given(source, object);
  if (files || last_status_ != native_request_status)
    return files;
  return compile_as_given({source.path, source.language, /*native=*/true}, object);
}

Expected<Arguments> Build::compile_all() {
  Arguments objects;
  for (const Input& input : options_.inputs) {
    if (input.language == Language::Binary) {
      objects.push_back(input.path);
    } else {
      objects.push_back(intermediate(input.path, "o"));
      HEDDLE_TRY(compile(input, objects.back()));
    }
  }
  return objects;
}

Status Build::link(const Arguments& objects, const Path& output) {
  const Path rule = intermediate(output, "d");
  HEDDLE_TRY(perform(link_command(options_, objects, output)
                         .add({"-Xlinker", "--dependency-file=" + rule.string()})));
  if (options_.dry_run || !is_regular_file(output))
    return {};

  // The runtime joins relocatable images, but a missing or doubled definition is best found now.
  HEDDLE_TRY(discard_on_failure(output, linked_images({output}, compiler_)));

  Arguments linked;
  HEDDLE_TRY(read_prerequisites(rule, linked));
  std::ranges::copy_if(linked, std::back_inserter(files_read_), [&](const Path& file) {
    return file.parent_path() != folder_.lexically_normal();
  });
  return {};
}

} // namespace heddle::cc

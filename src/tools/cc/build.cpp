#include "tools/cc/build.h"

#include "protocol/image.h"
#include "protocol/native_source.h"
#include "support/progress.h"
#include "tools/cc/dependencies.h"
#include "tools/cc/images.h"
#include "tools/cc/toolkit.h"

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
    if (input.language == Language::Ptx && !options.device_format)
      return user_error(ErrorCode::NotSupported,
                        "'{}' is PTX, which is compiled only with -cubin or -fatbin; a program "
                        "loads it with cuModuleLoad",
                        name);
    if (std::error_code ignored; equivalent(input.path, options.output, ignored))
      return user_error(ErrorCode::InvalidValue, "the output would overwrite the input '{}'", name);
  }
  return {};
}

Expected<PtxModule> read_ptx(const Path& file) {
  return PtxModule{file, std::string(text_of(HEDDLE_TRY(read_file(file))))};
}

/// Keeps Make from taking a rejected output for a good one. A read-only file was not written.
template <class T> Expected<T> discard_on_failure(const Path& output, Expected<T> result) {
  if (std::error_code ignored;
      !result && is_regular_file(output, ignored) && ::access(output.c_str(), W_OK) == 0)
    remove(output, ignored);
  return result;
}

/// LLD maps its output, so on a full disk it crashes and does not say why.
Status blame_full_disk(const Path& output, Status linked) {
  constexpr std::uintmax_t nearly_none = 16 << 20;
  if (linked)
    return linked;
  std::error_code unknown;
  const std::uintmax_t room = space(absolute(output, unknown).parent_path(), unknown).available;
  if (unknown || room >= nearly_none || is_character_file(output, unknown))
    return linked;
  return user_error(ErrorCode::System, "cannot link '{}'; its disk has only {} bytes free",
                    output.string(), room);
}

} // namespace

Expected<std::unique_ptr<Build>> Build::start(Options options) {
  HEDDLE_TRY(avoid_real_toolkits(options));
  HEDDLE_TRY(check_inputs(options));
  HEDDLE_TRY(adapt_to_clang(options));
  std::unique_ptr<Build> build(new Build(std::move(options)));
  if (std::error_code reported_on_first_use; build->options_.keep) {
    build->folder_ = build->options_.keep_folder;
    create_directories(build->folder_, reported_on_first_use);
  } else {
    build->folder_ = build->scratch_.emplace(HEDDLE_TRY(ScratchFolder::create())).path();
  }
  return build;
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

Expected<Bytes> Build::load(const Path& file) const {
  return options_.dry_run ? Bytes() : read_file(file);
}

Status Build::save(const Path& file, ByteView contents) const {
  if (options_.verbose || options_.dry_run)
    fmt::print(stderr, "#$ # heddle-compile's answer goes to {}\n", file.string());
  return options_.dry_run ? Status() : discard_on_failure(file, write_file(file, contents));
}

template <class Request> Expected<typename Request::Reply> Build::ask(Request request) {
  return options_.dry_run ? typename Request::Reply() : compiler_.ask(std::move(request));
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

Expected<ImageReply> Build::make_image(const Input& source, Arguments flags, bool relocatable,
                                       Arguments& files) {
  const Path bitcode = intermediate(source.path, "bc");
  flags.insert(flags.end(), {"-c", "-emit-llvm", "-o", bitcode});
  HEDDLE_TRY(run_pass(source, Pass::Device, flags, files));
  return ask(PackRequest{.bitcode = HEDDLE_TRY(load(bitcode)),
                         .relocatable = relocatable,
                         .flush_subnormals = options_.flush_subnormals.value_or(options_.fast_math),
                         .architecture = options_.architecture()});
}

Expected<ImageReply> Build::compile_image(const Input& source, const Arguments& flags,
                                          bool relocatable) {
  Arguments files;
  return make_image(source, flags, relocatable, files);
}

Expected<Bytes> Build::make_device_code(const Input& source, Arguments& files) {
  const bool is_ptx_wanted = options_.device_format == DeviceFormat::Ptx;
  const bool is_for_linking = options_.relocatable || options_.device_format == DeviceFormat::LtoIr;
  if (source.language == Language::Ptx) {
    files.push_back(source.path);
    // The driver and nvJitLink link PTX as it is.
    if (is_ptx_wanted || is_for_linking)
      return load(source.path);
    return HEDDLE_TRY(ask(LinkRequest{.modules = {HEDDLE_TRY(read_ptx(source.path))}})).image;
  }
  if (!source.has_kernels())
    return user_error(ErrorCode::InvalidValue, "'{}' has no device code; -x cu reads it as CUDA",
                      source.path.string());
  Bytes image = HEDDLE_TRY(make_image(source, {}, is_ptx_wanted || is_for_linking, files)).image;
  if (!is_ptx_wanted)
    return image;
  const PtxModule module =
      HEDDLE_TRY(ask(PtxRequest{std::move(image), options_.architecture(), !is_for_linking}));
  return copy_bytes(bytes_of(module.text));
}

Expected<Arguments> Build::compile_device_code(const Input& source, const Path& output) {
  const Progress progress("compiling " + source.path.string());
  Arguments files;
  HEDDLE_TRY(save(output, HEDDLE_TRY(discard_on_failure(output, make_device_code(source, files)))));
  return files;
}

Status Build::link_device_code(const Path& output) {
  if (options_.device_format == DeviceFormat::Ptx || options_.device_format == DeviceFormat::LtoIr)
    return user_error(ErrorCode::NotSupported, "-dlink goes with -cubin and -fatbin alone");
  LinkRequest request;
  for (const Input& input : options_.inputs) {
    if (input.has_kernels()) {
      request.images.push_back(HEDDLE_TRY(compile_image(input, {}, /*relocatable=*/true)).image);
    } else if (input.language == Language::Ptx) {
      request.modules.push_back(HEDDLE_TRY(read_ptx(input.path)));
    } else {
      const std::size_t count = request.images.size();
      std::ranges::copy_if(HEDDLE_TRY(images_in(input.path)), std::back_inserter(request.images),
                           is_relocatable);
      if (request.images.size() == count)
        return user_error(ErrorCode::InvalidValue,
                          "'{}' has no device code that 'heddle cc -rdc=true' made",
                          input.path.string());
    }
  }
  return save(output, HEDDLE_TRY(discard_on_failure(output, ask(std::move(request)))).image);
}

Expected<Arguments> Build::compile_as_given(const Input& source, const Path& object) {
  const Progress progress("compiling " + source.path.string());
  Arguments files;
  Arguments flags = detection_flags(options_, source);
  if (source.runs_anywhere())
    std::ranges::copy(matching_flags(intermediate(source.path, "kernels")),
                      std::back_inserter(flags));
  if (source.has_kernels()) {
    const Path image = intermediate(source.path, "image");
    const bool relocatable = options_.relocatable || source.relocatable;
    HEDDLE_TRY(save(image, HEDDLE_TRY(make_image(source, flags, relocatable, files)).image));
    std::ranges::copy(embedding_flags(image), std::back_inserter(flags));
  }
  flags.insert(flags.end(), {"-c", "-o", object});
  HEDDLE_TRY(discard_on_failure(object, run_pass(source, Pass::Host, flags, files)));
  return files;
}

Expected<Arguments> Build::compile(const Input& source, const Path& object) {
  Expected<Arguments> files = compile_as_given(source, object);
  Input revised = source;
  bool* mode = last_status_ == native_request_status        ? &revised.native
               : last_status_ == sycl_request_status        ? &revised.sycl
               : last_status_ == relocatable_request_status ? &revised.relocatable
                                                            : nullptr;
  if (files || !mode || std::exchange(*mode, true))
    return files;
  return compile(revised, object);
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
  const Progress progress("linking");
  const Path rule = intermediate(output, "d");
  HEDDLE_TRY(blame_full_disk(
      output, perform(link_command(options_, objects, output)
                          .add({"-Xlinker", "--dependency-file=" + rule.string()}))));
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

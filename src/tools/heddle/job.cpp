#include "tools/heddle/job.h"

#include "protocol/jobs.h"
#include "support/text.h"
#include "tools/cc/build.h"
#include "tools/heddle/products.h"

#include <nlohmann/json.hpp>

#include <unistd.h>

namespace heddle {
namespace {

using cc::Path;

/// The text, under its own name whichever file it is written to.
std::string named_text(const SourceText& source) {
  std::string directive = "#line 1 \"";
  for (const unsigned char letter : source.name)
    if (std::isalnum(letter))
      directive += static_cast<char>(letter);
    else
      directive += fmt::format("\\{:03o}", letter);
  return fmt::format("{}\"\n{}", directive, without_byte_order_mark(source.text));
}

std::string with_markers(const SourceJob& job) {
  std::string text = named_text(job.source);
  for (std::size_t number = 0; number < job.name_expressions.size(); ++number)
    text += fmt::format("\n\n#line {} \"name expressions\"\n__device__ auto* {}{} = ({});",
                        number + 1, name_marker, number, job.name_expressions[number]);
  return text;
}

/// Makes Clang see the headers in `place`. Their names may lead anywhere, so the files themselves
/// are only numbered, in `folder`.
Expected<Arguments> overlay_flags(const SourceJob& job, const Path& folder, const Path& place) {
  nlohmann::json files = nlohmann::json::array();
  for (const SourceText& header : job.headers) {
    const Path file = folder / fmt::format("{}.h", files.size());
    HEDDLE_TRY(write_file(file, bytes_of(named_text(header))));
    if (const Path name = (place / header.name).lexically_normal(); name.has_filename())
      files.push_back(
          {{"type", "file"}, {"name", name.string()}, {"external-contents", file.string()}});
  }
  const nlohmann::json overlay{{"version", 0}, {"use-external-names", false}, {"roots", files}};
  const Path file = folder / "overlay.json";
  HEDDLE_TRY(write_file(
      file, bytes_of(overlay.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))));
  return Arguments{"-ivfsoverlay", file};
}

Expected<ImageReply> perform(const SourceJob& job, const Path& folder, Arguments& files_read) {
  // With the source among the headers, an #include in quotes finds them first.
  const Path place = folder / "sources";
  const cc::Input source{place / "the program's source", cc::Language::Cuda};
  std::error_code reported_on_first_use;
  create_directory(place, reported_on_first_use);
  HEDDLE_TRY(write_file(source.path, bytes_of(with_markers(job))));

  cc::Options options = HEDDLE_TRY(cc::parse_options(job.flags));
  options.inputs = {source};
  options.is_for_nvrtc = true;
  options.device_format = cc::DeviceFormat::Cubin;
  options.preprocessor_flags = {"-I", place};
  std::ranges::copy(job.preprocessor_flags, std::back_inserter(options.preprocessor_flags));
  const std::unique_ptr<cc::Build> build = HEDDLE_TRY(cc::Build::start(std::move(options)));
  ImageReply reply = HEDDLE_TRY(build->compile_image(
      source, HEDDLE_TRY(overlay_flags(job, folder, place)), /*relocatable=*/true));
  std::ranges::copy_if(build->files_read(), std::back_inserter(files_read),
                       [&](const std::string& file) { return !file.starts_with(place.string()); });
  return reply;
}

template <class Request>
Expected<typename Request::Reply> perform(const Request& request, const Path&, Arguments&) {
  return CompileProcess().ask(request);
}

template <class J> Bytes report_on(const J& job, const Path& folder, const Descriptor& log) {
  const auto report = [&](Response<J> response) {
    return encode(JobReport<J>{std::string(text_of(read_file(log.path()).value_or(Bytes()))),
                               std::move(response)});
  };
  const auto recipe = [&]() -> Expected<Product> {
    Product product;
    product.contents = report(HEDDLE_TRY(perform(job, folder, product.files_read)));
    return product;
  };
  const Digest key = cache_key("heddle job", {Digest::of(encode(Job(job))).hex()});
  Expected<Bytes> success = make_or_recall(key, recipe);
  return success ? *std::move(success) : report(success.error());
}

} // namespace

Status do_job(const Path& given_folder) {
  const Path folder = absolute(given_folder).lexically_normal();
  const std::optional<Job> job = decode<Job>(HEDDLE_TRY(read_file(folder / job_file)));
  if (!job)
    return user_error(ErrorCode::InvalidValue, "the job comes from another version of Heddle");

  // The tools' warnings are part of the result, and are recalled with it.
  const Descriptor log = HEDDLE_TRY(make_memory_file("log"));
  const Descriptor own_errors(::dup(STDERR_FILENO));
  if (::dup2(log.get(), STDERR_FILENO) < 0)
    return errno_error("cannot redirect the compiler's messages");
  const Bytes report =
      std::visit([&](const auto& held) { return report_on(held, folder, log); }, *job);
  ::dup2(own_errors.get(), STDERR_FILENO);
  return write_file(folder / job_report_file, report);
}

} // namespace heddle

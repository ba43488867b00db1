#include "tools/heddle/explain.h"

#include "protocol/image.h"
#include "tools/cc/build.h"
#include "tools/cc/images.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

namespace heddle {
namespace {

void print_report(const KernelInfo& kernel, Dim3 block, const CompiledKernel& compiled) {
  fmt::print("{}\n  back end: {}, for blocks of {}x{}x{}\n", kernel.source_name,
             compiled.backend == Backend::Simd ? "SIMD" : "reference", block.x, block.y, block.z);
  if (!compiled.fallback_reason.empty())
    fmt::print("  not vectorised: {}\n", compiled.fallback_reason);
  fmt::print("  memory: {} bytes shared, {} scratch, {} stack\n", compiled.shared_bytes,
             compiled.scratch_bytes, compiled.stack_bytes);

  std::multimap<std::pair<std::string, std::uint32_t>, std::string> by_line;
  for (const auto& [location, text] : compiled.remarks)
    by_line.emplace(std::pair(location.file, location.line), text);
  for (const auto& [place, text] : by_line) {
    if (place.first.empty())
      fmt::print("  {}\n", text);
    else
      fmt::print("  {}:{}: {}\n", place.first, place.second, text);
  }
}

Status write_listings(const std::filesystem::path& folder, const KernelInfo& kernel,
                      const CompiledKernel& compiled) {
  constexpr std::size_t max_stem = 160; // Mangled names can outgrow a file name.
  std::string stem = kernel.symbol;
  if (stem.size() > max_stem)
    stem = stem.substr(0, max_stem) + Digest::of(bytes_of(stem)).hex();

  std::error_code reported_on_writing;
  create_directories(folder, reported_on_writing);
  for (const Listing& listing : compiled.listings) {
    const std::filesystem::path file = folder / fmt::format("{}.{}", stem, listing.suffix);
    HEDDLE_TRY(write_file(file, bytes_of(listing.text)));
    fmt::print("  wrote {}\n", file.string());
  }
  return {};
}

} // namespace

Status explain(const ExplainOptions& options) {
  const std::unique_ptr<cc::Build> build = HEDDLE_TRY(
      cc::Build::start(HEDDLE_TRY(cc::parse_program_options(options.compiler_arguments))));
  const Arguments objects = HEDDLE_TRY(build->compile_all());

  std::set<std::string> passed_over;
  bool found = false;
  for (const Bytes& image : HEDDLE_TRY(cc::linked_images(objects, build->compiler()))) {
    for (const KernelInfo& kernel : HEDDLE_TRY(read_image(image)).kernels) {
      if (kernel.symbol != options.kernel &&
          kernel.source_name.find(options.kernel) == std::string::npos) {
        passed_over.insert(kernel.source_name);
        continue;
      }
      found = true;
      const CompiledKernel compiled = HEDDLE_TRY(build->compiler().ask(
          CompileRequest{.image = image,
                         .kernel = kernel.symbol,
                         .backend = options.backend,
                         .instruction_set = options.instruction_set,
                         .specialisation = {.block = options.block, .compact = true},
                         .explain = true}));
      print_report(kernel, options.block, compiled);
      if (!options.listing_folder.empty())
        HEDDLE_TRY(write_listings(options.listing_folder, kernel, compiled));
    }
  }

  if (found)
    return {};
  if (passed_over.empty())
    return user_error(ErrorCode::NotFound, "there are no kernels to explain");
  return user_error(ErrorCode::NotFound, "no kernel's name contains '{}'; the kernels are:\n  {}",
                    options.kernel, fmt::join(passed_over, "\n  "));
}

} // namespace heddle

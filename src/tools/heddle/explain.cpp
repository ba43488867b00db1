#include "tools/heddle/explain.h"

#include "protocol/image.h"
#include "tools/cc/build.h"
#include "tools/cc/images.h"

#include <fmt/ranges.h>

#include <set>
#include <unistd.h>

namespace heddle {
namespace {

struct Explanation {
  std::vector<Remark> remarks;
  std::vector<Listing> listings;
};

/// Compiles one kernel, and prints what is to be said of the whole of it.
struct Explainer {
  CompileProcess& compiler;
  const Bytes& image;
  const KernelInfo& kernel;
  Dim3 block;
  CheckSet checks;

  Expected<Explanation> operator()(HostTarget target) const {
    CompiledKernel compiled = HEDDLE_TRY(
        compiler.ask(CompileRequest{.image = image,
                                    .kernel = kernel.symbol,
                                    .backend = target.backend,
                                    .instruction_set = target.instruction_set,
                                    .is_portable = target.instruction_set == InstructionSet::Avx512,
                                    .specialisation = {.block = block, .compact = true},
                                    .checks = checks,
                                    .explain = true}));
    fmt::print("{}\n  back end: {}, for blocks of {}x{}x{}\n", kernel.source_name,
               compiled.backend == Backend::Simd ? "SIMD" : "reference", block.x, block.y, block.z);
    if (!compiled.fallback_reason.empty())
      fmt::print("  not vectorised: {}\n", compiled.fallback_reason);
    fmt::print("  memory: {} bytes shared, {} scratch, {} stack\n", compiled.shared_bytes,
               compiled.scratch_bytes, compiled.stack_bytes);
    return Explanation{std::move(compiled.remarks), std::move(compiled.listings)};
  }

  Expected<Explanation> operator()(const GpuTarget& target) const {
    GpuKernel compiled = HEDDLE_TRY(compiler.ask(GpuCompileRequest{
        .image = image, .kernel = kernel.symbol, .target = target, .explain = true}));
    fmt::print("{}\n  target: {}\n  memory: {} bytes shared\n", kernel.source_name,
               target.architecture, compiled.shared_bytes);
    constexpr std::array suffixes{"ptx", "hsaco", "spv"}; // In the order of GpuFormat.
    compiled.listings.push_back({suffixes.at(static_cast<std::size_t>(target.format)),
                                 std::string(text_of(compiled.code))});
    return Explanation{std::move(compiled.remarks), std::move(compiled.listings)};
  }
};

/// Each piece of advice is given once.
void print_remarks(const std::vector<Remark>& remarks) {
  std::set<std::string_view> given{""};
  for (const auto& [location, text, advice] : remarks) {
    if (location.file.empty() || location.file.find("include/heddle/") != std::string::npos)
      fmt::print("  {}\n", text);
    else
      fmt::print("  {}:{}: {}\n", location.file, location.line, text);
    if (given.insert(advice).second)
      fmt::print("    advice: {}\n", advice);
  }
}

Status write_listings(const std::filesystem::path& folder, const KernelInfo& kernel,
                      const std::vector<Listing>& listings) {
  constexpr std::size_t max_stem = 160; // Mangled names can outgrow a file name.
  std::string stem = kernel.symbol;
  if (stem.size() > max_stem)
    stem = stem.substr(0, max_stem) + Digest::of(bytes_of(stem)).hex();

  std::error_code reported_on_writing;
  create_directories(folder, reported_on_writing);
  for (const Listing& listing : listings) {
    const std::filesystem::path file = folder / fmt::format("{}.{}", stem, listing.suffix);
    HEDDLE_TRY(write_file(file, bytes_of(listing.text)));
    fmt::print("  wrote {}\n", file.string());
  }
  return {};
}

} // namespace

Status explain(const ExplainOptions& options) {
  const CheckSet checks =
      options.checks.empty() ? CheckSet() : HEDDLE_TRY(CheckSet::parse(options.checks));
  cc::Options compiler_options = HEDDLE_TRY(cc::parse_program_options(options.compiler_arguments));
  for (cc::Input& input : compiler_options.inputs)
    if (input.language == cc::Language::Unknown && ::access(input.path.c_str(), X_OK) == 0)
      input.language = cc::Language::Binary; // A linked program.
  const std::unique_ptr<cc::Build> build =
      HEDDLE_TRY(cc::Build::start(std::move(compiler_options)));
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
      const Explanation explanation = HEDDLE_TRY(std::visit(
          Explainer{build->compiler(), image, kernel, options.block, checks}, options.target));
      print_remarks(explanation.remarks);
      if (!options.listing_folder.empty())
        HEDDLE_TRY(write_listings(options.listing_folder, kernel, explanation.listings));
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

#include "tools/heddle/precompile.h"

#include "protocol/ptx.h"
#include "runtime/compile_service.h"
#include "support/log.h"
#include "tools/cc/images.h"
#include "tools/heddle/observed_run.h"
#include "tools/heddle/stand_ins.h"

#include <unistd.h>

namespace heddle {
namespace {

/// The kernels to compile, each once, with the block shapes in which it was seen.
class Agenda {
public:
  struct Item {
    const LinkedImage* image;
    const KernelInfo* kernel;
    std::vector<Dim3> blocks = {};
  };

  /// Adds the kernels of a program, library or image, joined as the runtime would join them.
  Status add_file(const std::string& file, CompileService& compiler) {
    const std::vector<Bytes> images = HEDDLE_TRY(cc::images_in(file));
    std::vector<ByteView> relocatable;
    for (const Bytes& image : images)
      if (is_relocatable(image))
        relocatable.emplace_back(image);
      else
        HEDDLE_TRY(add_all(image));
    return relocatable.empty() ? Status() : add_all(HEDDLE_TRY(compiler.link(relocatable)));
  }

  Status add(const Wish& wish) {
    const LinkedImage& image = *HEDDLE_TRY(adopt(wish.image));
    for (const KernelInfo& kernel : image.kernels)
      if (kernel.symbol == wish.kernel)
        item_for(image, kernel).blocks.push_back(wish.block);
    return {};
  }

  const std::map<const KernelInfo*, Item>& items() const { return items_; }

private:
  Status add_all(const Bytes& bytes) {
    const LinkedImage& image = *HEDDLE_TRY(adopt(bytes));
    for (const KernelInfo& kernel : image.kernels)
      item_for(image, kernel);
    return {};
  }

  Expected<const LinkedImage*> adopt(const Bytes& bytes) {
    const auto [entry, is_new] = images_.try_emplace(bytes);
    if (is_new)
      entry->second = {.bytes = entry->first,
                       .digest = HEDDLE_TRY(read_image_header(bytes.data())).digest,
                       .kernels = HEDDLE_TRY(read_image(bytes)).kernels};
    return &entry->second;
  }

  Item& item_for(const LinkedImage& image, const KernelInfo& kernel) {
    return items_.try_emplace(&kernel, Item{&image, &kernel}).first->second;
  }

  std::map<Bytes, LinkedImage> images_;
  std::map<const KernelInfo*, Item> items_;
};

/// Compiles every variant of one kernel that a device of a target's kind may ask for.
struct Precompiler {
  CompileService& compiler;
  const Agenda::Item& item;
  const std::vector<Dim3>& chosen_blocks;

  Status operator()(HostTarget target) const {
    const Variant for_any_launch{target.backend, target.instruction_set, Specialisation()};
    HEDDLE_TRY(add(for_any_launch));
    if (target.backend == Backend::Reference)
      return {};
    std::vector<Dim3> blocks = item.blocks;
    blocks.insert(blocks.end(), chosen_blocks.begin(), chosen_blocks.end());
    if (blocks.empty())
      blocks = {{0, 1, 1}, {0, 0, 0}};
    for (const Dim3 block : blocks)
      HEDDLE_TRY(add(Variant{target.backend, target.instruction_set, {block, /*compact=*/true}}));
    return {};
  }

  Status operator()(const GpuTarget& target) const {
    if (target.format != GpuFormat::Ptx)
      return add(target);
    ptx::Target nvidia = HEDDLE_TRY(ptx::parse_target(target));
    // The oldest drivers that take large arguments, or else that know the architecture.
    nvidia.version = ptx::version_for_driver(nvidia.architecture <= 90 ? 12010 : 12080);
    HEDDLE_TRY(add(ptx::to_gpu_target(nvidia)));
    // For blocks that the usual code has too many registers for.
    const unsigned bound = item.kernel->max_threads;
    nvidia.threads = bound != 0 ? std::min<unsigned>(bound, max_block_threads) : max_block_threads;
    return add(ptx::to_gpu_target(nvidia));
  }

  Status add(const auto& kind) const {
    return compiler.precompile(*item.image, *item.kernel, kind);
  }
};

/// Gives each target for a CPU a definite instruction set.
Expected<std::vector<Target>> settle(std::vector<Target> targets, const Processor& processor) {
  if (targets.empty())
    targets.emplace_back(HostTarget());
  for (Target& target : targets) {
    auto* host = std::get_if<HostTarget>(&target);
    if (host && host->instruction_set == InstructionSet::Neon)
      return user_error(ErrorCode::NotSupported, "programs run only on x86-64, so not on neon");
    if (host && host->instruction_set == InstructionSet::Native)
      host->instruction_set = host->backend == Backend::Simd
                                  ? processor.instruction_set.value_or(InstructionSet::Sse4)
                                  : InstructionSet::Sse4;
  }
  return targets;
}

Status add_what_runs(Agenda& agenda, const Arguments& words, CompileService& compiler) {
  const std::unique_ptr<ObservedRun> run = HEDDLE_TRY(
      ObservedRun::run(words, std::nullopt, precompile_task, {{"HEDDLE_TUNE", "never"}}));
  if (const int status = HEDDLE_TRY(Expected<int>(run->exit_status())); status != 0)
    return user_error(ErrorCode::InvalidValue, "the program failed, with status {}", status);
  for (const auto& [name, wish] : HEDDLE_TRY(run->reports<Wish>(Wish::suffix)))
    HEDDLE_TRY(agenda.add(wish));
  // Other input may take the program to its other kernels.
  return agenda.add_file(run->program(), compiler);
}

} // namespace

Status precompile(const PrecompileOptions& options, const Arguments& words) {
  const Processor processor = Processor::host();
  const std::vector<Target> targets = HEDDLE_TRY(settle(options.targets, processor));
  const DiskCache cache;
  CompileService compiler(Installation::current(), processor, cache);

  Agenda agenda;
  if (options.runs)
    HEDDLE_TRY(add_what_runs(agenda, words, compiler));
  else
    for (const std::string& file : words)
      HEDDLE_TRY(agenda.add_file(file, compiler));
  const std::size_t count = agenda.items().size();
  if (count == 0)
    return user_error(ErrorCode::NotFound,
                      "there are no kernels to compile; give a program that 'heddle cc' built, and "
                      "add --run if it makes or loads its kernels while it runs");

  std::size_t number = 0;
  std::size_t failures = 0;
  for (const auto& [kernel, item] : agenda.items()) {
    if (::isatty(STDERR_FILENO))
      fmt::print(stderr, "[{}/{}] {:.100}\n", ++number, count, kernel->source_name);
    for (const Target& target : targets) {
      const Status done = std::visit(Precompiler{compiler, item, options.blocks}, target);
      if (done)
        continue;
      // A kernel that one target lacks something for should not cost the others their code.
      if (done.error().code != ErrorCode::NotSupported)
        return user_error(ErrorCode::System, "{}", done.error().message);
      log_message(done.error().message);
      ++failures;
    }
  }
  if (failures > 0)
    return user_error(ErrorCode::NotSupported,
                      "the cache lacks the code named above, but has the rest");
  fmt::print("{} {} in {}\n", count, count == 1 ? "kernel is" : "kernels are",
             cache.folder().string());
  return {};
}

} // namespace heddle

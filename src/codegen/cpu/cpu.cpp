// The order of the SIMD back end's stages. docs/cpu-backend.md tells the same story at length.
#include "codegen/cpu/cpu.h"

#include "codegen/cpu/advice.h"
#include "codegen/cpu/bundles.h"
#include "codegen/cpu/known_arguments.h"
#include "codegen/cpu/meetings.h"
#include "codegen/cpu/memory_space.h"
#include "codegen/cpu/narrow_indices.h"
#include "codegen/cpu/obstacles.h"
#include "codegen/cpu/pinned_loads.h"
#include "codegen/cpu/polling.h"
#include "codegen/cpu/prefetch.h"
#include "codegen/cpu/prepare.h"
#include "codegen/cpu/private_memory.h"
#include "codegen/cpu/quotients.h"
#include "codegen/cpu/registers.h"
#include "codegen/cpu/scalarise.h"
#include "codegen/cpu/schedule.h"
#include "codegen/cpu/width.h"
#include "codegen/host/arithmetic.h"
#include "codegen/host/context.h"
#include "ir/debug_info.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

/// A kernel as it would be with one layout of gangs.
struct Plan {
  Plan(Function& kernel, const GangLayout& layout, bool compact) {
    Function* copy = ir::clone_for_analysis(kernel);
    const bool gangs_overlap = any_of(instructions(*copy), [](const Instruction& instruction) {
      return resume_point(instruction).has_value();
    });
    place_threads(*copy, layout);
    scratch_bytes = lower_private_memory(*copy, layout, gangs_overlap);
    ir::run_passes(*copy, "early-cse,instcombine<no-verify-fixpoint>");
    restore_narrow_indices(*copy);
    regions = std::make_unique<Regions>(*copy);
    shapes = std::make_unique<Shapes>(*regions, layout, compact);
    for (const auto rewrite : {share_quotients, bundle_accesses}) {
      const auto changes = [&](const Region& region) { return rewrite(*region.function, *shapes); };
      if (layout.width() > 1 && count_if(regions->all(), changes) > 0)
        shapes = std::make_unique<Shapes>(*regions, layout, compact);
    }
    copy->eraseFromParent();
  }

  std::uint64_t scratch_bytes;
  std::unique_ptr<Regions> regions;
  std::unique_ptr<Shapes> shapes;
  bool has_rival = false; ///< Whether another width might be faster.
};

/// Warp operations and probes need whole warps, and so does older code that relies on a warp's
/// lock-step and signals this only by `volatile` or a fence.
bool needs_whole_warps(const Function& kernel) {
  return any_of(instructions(kernel), [](const Instruction& instruction) {
    return ir::is_warp_operation(instruction) || ir::op_of(instruction) == ir::Op::LaneIndex ||
           ir::op_of(instruction) == ir::Op::Probe || instruction.isVolatile() ||
           isa<FenceInst>(instruction);
  });
}

Expected<Plan> choose_plan(host::Kernel& kernel, const Specialisation& launch, bool second_width) {
  const bool whole_warps = needs_whole_warps(kernel.function());
  const auto plan_for = [&](unsigned width) {
    return Plan(kernel.function(), GangLayout::choose(launch.block, width, whole_warps),
                launch.compact);
  };
  const unsigned usual = usual_width(kernel.target());
  number_warp_operations(kernel.function());
  Plan plan = plan_for(usual);
  if (whole_warps) {
    // Each starts a region, which may repeat much of the kernel.
    constexpr unsigned most_meetings = 100;
    const unsigned meetings = add_meetings(kernel, *plan.regions, *plan.shapes);
    if (meetings > most_meetings)
      return user_error(ErrorCode::NotSupported,
                        "lanes may come apart to {} warp operations, which is more than {}; {}",
                        meetings, most_meetings, advice::divided_warp);
    return meetings == 0 ? std::move(plan) : plan_for(usual);
  }
  const Widths widths = choose_widths(kernel.target(), *plan.regions, *plan.shapes);
  const unsigned width = second_width && widths.second != 0 ? widths.second : widths.best;
  if (width == 1)
    kernel.remark("threads run one at a time: vectors would mostly gather and scatter",
                  advice::scattered_access);
  Plan chosen = width == usual ? std::move(plan) : plan_for(width);
  chosen.has_rival = widths.second != 0;
  return chosen;
}

void describe(host::Kernel& kernel, const Plan& plan) {
  const GangLayout& layout = plan.shapes->layout();
  kernel.remark(layout.rows == 1 ? fmt::format("gangs of {} threads", layout.width())
                                 : fmt::format("gangs of {} threads, in {} rows of {}",
                                               layout.width(), layout.rows, layout.columns));
  if (const std::size_t count = plan.regions->all().size(); count > 1)
    kernel.remark(fmt::format("{} regions, through which threads move {}; {} values cross", count,
                              plan.shapes->step() == Level::Block ? "in step" : "independently",
                              plan.regions->slot_types().size()));
}

void run_llvm_passes(Function& entry, const host::Target& target, unsigned width) {
  hide_compared_addresses(entry);
  const PinnedLoads pinned(entry);
  ir::run_passes(entry,
                 "simplifycfg,early-cse,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,"
                 "loop-mssa(licm),gvn<no-pre>,instcombine<no-verify-fixpoint>,"
                 "loop(indvars,loop-deletion),dse,adce,simplifycfg,instcombine<no-verify-fixpoint>,"
                 "loop-mssa(licm)",
                 &target.machine());
  if (width == 1) // Wider gangs have enough work between two branches.
    ir::run_passes(entry,
                   "loop-unroll<O2;partial;runtime>,instcombine<no-verify-fixpoint>,simplifycfg",
                   &target.machine());
}

void optimise(Function& entry, const host::Target& target, unsigned width) {
  ir::run_passes(entry, "sroa,early-cse");
  split_vectors(entry, target.float_lanes());
  run_llvm_passes(entry, target, width);
  keep_indices_narrow(entry);
  if (target.vector_unit() != host::VectorUnit::Avx512)
    hold_masks_as_integers(entry, target.float_lanes());
}

} // namespace

Expected<CompiledKernel> compile(const CompileRequest& request, const ir::DeviceLibrary& library) {
  host::Kernel kernel = HEDDLE_TRY(host::Kernel::open(request, library));
  Module& module = kernel.module();
  if (ir::has_variable_names(module))
    return user_error(ErrorCode::NotSupported, "it was built with -G, and runs under a debugger");
  const bool is_settled = ir::is_settled(kernel.function());
  // Checks add many branches, which take far longer to compile as vectors than they save.
  constexpr unsigned most_checked_blocks = 400;
  const auto is_too_large = [&](unsigned slack) {
    return !request.checks.empty() && kernel.function().size() > slack * most_checked_blocks;
  };
  if (!is_too_large(4))
    prepare(kernel, request.specialisation, request.refinement);
  if (is_too_large(1))
    return user_error(ErrorCode::NotSupported, "with its checks, the kernel is too large");
  Refinement prospects{find_telling_arguments(kernel.function())};
  if (const std::optional<std::string> obstacle = find_obstacle(kernel.function()))
    return user_error(ErrorCode::NotSupported, "{}", *obstacle);
  const std::uint32_t shared_bytes = host::lower_context(kernel.function(), true);
  Function& scalar = kernel.function();

  rejoin_fatal_paths(scalar);
  scalarise(scalar);
  apply_memory_spaces(scalar);
  yield_in_polling_loops(kernel);
  kernel.finish_stage("scalar");

  std::uint64_t scratch_bytes = 0;
  unsigned width = 0;
  bool has_independent_blocks = ir::functions_reaching(module, [](const Instruction& instruction) {
                                  return ir::op_of(instruction) == ir::Op::Print;
                                }).empty();
  {
    const Plan plan =
        HEDDLE_TRY(choose_plan(kernel, request.specialisation, request.refinement.second_width));
    for (const unsigned region : seq<unsigned>(plan.regions->all().size()))
      prospects.other_prefetching |= plan.shapes->layout().width() > 1 &&
                                     add_prefetches(plan.shapes->flow(region), *plan.shapes,
                                                    request.refinement.other_prefetching);
    kernel.finish_stage("regions");

    describe(kernel, plan);
    schedule_regions(kernel, *plan.regions, *plan.shapes);
    scratch_bytes = plan.scratch_bytes;
    width = plan.shapes->layout().width();
    prospects.second_width = plan.has_rival;
    // The time of a block that waits, or is checked, says nothing about its code.
    if (!request.checks.empty() || any_of(plan.regions->all(), [](const Region& region) {
          return region.start == Region::Start::Yield;
        })) {
      prospects = {};
      has_independent_blocks = false;
    }
  }
  scalar.eraseFromParent();
  for_each(module, codegen::guard_divisions);
  host::lower_reciprocal_sqrt(module, kernel.target());
  kernel.target().adopt(module);
  kernel.finish_stage("vector");
  optimise(kernel.function(), kernel.target(), width);

  CompiledKernel compiled = HEDDLE_TRY(kernel.emit(Backend::Simd));
  compiled.shared_bytes = shared_bytes;
  compiled.scratch_bytes = scratch_bytes;
  compiled.has_independent_blocks = has_independent_blocks;
  if (!is_settled)
    compiled.prospects = std::move(prospects);
  return compiled;
}

} // namespace heddle::cpu

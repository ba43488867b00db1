// The order of the SIMD back end's stages. docs/cpu-backend.md tells the same story at length.
#include "codegen/cpu/cpu.h"

#include "codegen/cpu/meetings.h"
#include "codegen/cpu/memory_space.h"
#include "codegen/cpu/obstacles.h"
#include "codegen/cpu/polling.h"
#include "codegen/cpu/prepare.h"
#include "codegen/cpu/private_memory.h"
#include "codegen/cpu/registers.h"
#include "codegen/cpu/scalarise.h"
#include "codegen/cpu/schedule.h"
#include "codegen/cpu/width.h"
#include "codegen/host/arithmetic.h"
#include "codegen/host/context.h"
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
    regions = std::make_unique<Regions>(*copy);
    shapes = std::make_unique<Shapes>(*regions, layout, compact);
    copy->eraseFromParent();
  }

  std::uint64_t scratch_bytes;
  std::unique_ptr<Regions> regions;
  std::unique_ptr<Shapes> shapes;
};

/// Warp operations need whole warps, and so does older code that relies on a warp's lock-step and
/// signals this only by `volatile`.
bool needs_whole_warps(const Function& kernel) {
  return any_of(instructions(kernel), [](const Instruction& instruction) {
    return ir::is_warp_operation(instruction) || ir::op_of(instruction) == ir::Op::LaneIndex ||
           instruction.isVolatile();
  });
}

Expected<Plan> choose_plan(host::Kernel& kernel, const Specialisation& launch) {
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
                        "lanes may come apart to {} warp operations, which is more than {}",
                        meetings, most_meetings);
    return meetings == 0 ? std::move(plan) : plan_for(usual);
  }
  const unsigned best = choose_width(kernel, *plan.regions, *plan.shapes);
  return best == usual ? std::move(plan) : plan_for(best);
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

void optimise(Function& entry, const host::Target& target) {
  ir::run_passes(entry, "sroa,early-cse");
  split_vectors(entry, target.float_lanes());
  ir::run_passes(entry,
                 "simplifycfg,early-cse,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,"
                 "loop-mssa(licm),gvn<no-pre>,instcombine<no-verify-fixpoint>,"
                 "loop(indvars,loop-deletion),dse,adce,simplifycfg,instcombine<no-verify-fixpoint>,"
                 "loop-mssa(licm)",
                 &target.machine());
  if (target.vector_unit() != host::VectorUnit::Avx512)
    hold_masks_as_integers(entry, target.float_lanes());
}

} // namespace

Expected<CompiledKernel> compile(const CompileRequest& request, const ir::DeviceLibrary& library) {
  host::Kernel kernel = HEDDLE_TRY(host::Kernel::open(request, library));
  Module& module = kernel.module();

  prepare(kernel, request.specialisation);
  if (const std::optional<std::string> obstacle = find_obstacle(kernel.function()))
    return user_error(ErrorCode::NotSupported, "{}", *obstacle);
  const std::uint32_t shared_bytes = host::lower_context(kernel.function(), true);
  Function& scalar = kernel.function();
  for (Function& callee : module)
    if (&callee != &scalar)
      codegen::guard_divisions(callee);
  rejoin_fatal_paths(scalar);
  scalarise(scalar);
  apply_memory_spaces(scalar);
  yield_in_polling_loops(kernel);
  kernel.finish_stage("scalar");

  std::uint64_t scratch_bytes = 0;
  {
    const Plan plan = HEDDLE_TRY(choose_plan(kernel, request.specialisation));
    kernel.finish_stage("regions");

    describe(kernel, plan);
    schedule_regions(kernel, *plan.regions, *plan.shapes);
    scratch_bytes = plan.scratch_bytes;
  }
  scalar.eraseFromParent();
  host::lower_reciprocal_sqrt(module, kernel.target());
  kernel.target().adopt(module);
  kernel.finish_stage("vector");
  optimise(kernel.function(), kernel.target());

  CompiledKernel compiled = HEDDLE_TRY(kernel.emit(Backend::Simd));
  compiled.shared_bytes = shared_bytes;
  compiled.scratch_bytes = scratch_bytes;
  return compiled;
}

} // namespace heddle::cpu

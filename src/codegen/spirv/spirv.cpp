#include "codegen/spirv/spirv.h"

#include "codegen/common/arithmetic.h"
#include "codegen/gpu/lowering.h"
#include "codegen/spirv/accesses.h"
#include "codegen/spirv/addresses.h"
#include "codegen/spirv/arithmetic.h"
#include "codegen/spirv/builtins.h"
#include "codegen/spirv/constants.h"
#include "codegen/spirv/emit.h"
#include "codegen/spirv/flow.h"
#include "codegen/spirv/meetings.h"
#include "codegen/spirv/retyping.h"
#include "ir/arguments.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

namespace heddle::spirv {

using namespace llvm;
using codegen::Kernel;
using ir::Op;

namespace {

Status refuse_missing_services(const Kernel& kernel) {
  for (const CallInst* call : ir::collect<CallInst>(kernel.function())) {
    const std::optional<Op> op = ir::op_of(*call);
    if (op == Op::Allocate || op == Op::Deallocate)
      return gpu::not_supported(kernel, *call, "allocating or freeing memory in a kernel");
    if (op == Op::Nanoseconds)
      return gpu::not_supported(kernel, *call, "reading the clock");
  }
  return {};
}

/// Leaves one optimised function, with reports and variables lowered.
Status prepare(Kernel& kernel, const ir::DeviceLibrary& library) {
  Module& module = kernel.module();
  codegen::flush_subnormal_results(module);
  HEDDLE_TRY(kernel.complete(library));
  ir::read_arguments_from_buffer(kernel.function(), Align(argument_alignment));
  HEDDLE_TRY(flatten(kernel));
  ir::make_reducible(kernel.function());
  insert_yields(kernel.function());
  codegen::compute_shuffle_sources(module);

  const LaunchSymbols symbols(module);
  gpu::lower_reports(kernel, [&](IRBuilderBase&) { return symbols.reports; });
  gpu::lower_variables(module, [&](IRBuilderBase&) { return symbols.variables; });
  HEDDLE_TRY(library.link_into(module));
  HEDDLE_TRY(flatten(kernel));
  // This is -O2 without the vectorisers.
  ir::run_passes(module, "thinlto-pre-link<O2>");
  simplify_flow(kernel.function());
  kernel.finish_stage("kernel");
  return refuse_missing_services(kernel);
}

/// Gives whether the kernel uses sub-groups.
Expected<bool> lower_waits(Kernel& kernel, const ir::DeviceLibrary& library,
                           const Abilities& abilities) {
  Function& function = kernel.function();
  if (const Instruction* need = find_need_for_meetings(function, abilities)) {
    kernel.remark(*need, "OpenCL has no such wait, so all the kernel's waits go through shared "
                         "memory, which is slow");
    lower_to_meetings(kernel, LaunchSymbols(kernel.module()).reports);
    HEDDLE_TRY(library.link_into(kernel.module()));
    HEDDLE_TRY(flatten(kernel));
    simplify_flow(function);
    kernel.finish_stage("meetings");
  }
  const bool uses_sub_groups = any_of(instructions(function), [](const Instruction& instruction) {
    return ir::is_warp_operation(instruction);
  });
  if (uses_sub_groups)
    kernel.remark("each warp is a sub-group");
  lower_to_collectives(function);
  lower_positions(function, uses_sub_groups, LaunchSymbols(kernel.module()).header);
  return uses_sub_groups;
}

/// Leaves only what LLVM's SPIR-V back end, and the drivers behind it, handle well.
Status legalise(Kernel& kernel, const Abilities& abilities, GpuKernel& result) {
  Module& module = kernel.module();
  ir::run_passes(module, "globaldce,function(scalarizer<load-store>)");
  HEDDLE_TRY(expand_accesses(kernel, abilities));
  expand_arithmetic(kernel.function(), abilities);
  HEDDLE_TRY(split_aggregates(kernel));
  HEDDLE_TRY(hold_halves_as_bits(kernel));
  HEDDLE_TRY(legalise_integers(kernel));
  legalise_booleans(kernel.function());
  HEDDLE_TRY(gather_constants(module, LaunchSymbols(module).constants, result.opencl));
  HEDDLE_TRY(lower_addresses(kernel, result));
  ir::run_passes(kernel.function(), "early-cse,instsimplify,adce");
  return {};
}

} // namespace

Expected<GpuKernel> compile(const GpuCompileRequest& request, const ir::DeviceLibrary& library) {
  const Abilities abilities(request.target);
  Kernel kernel = HEDDLE_TRY(Kernel::open(request.image, request.kernel, request.explain));
  GpuKernel result{.opencl = {.place = kernel.location().str()}};
  HEDDLE_TRY(prepare(kernel, library));
  result.opencl.flat_blocks = HEDDLE_TRY(lower_waits(kernel, library, abilities));
  HEDDLE_TRY(legalise(kernel, abilities, result));
  HEDDLE_TRY(check_plain(kernel, abilities));
  result.code = HEDDLE_TRY(emit_spirv(kernel, result.opencl.flat_blocks));
  result.remarks = kernel.take_remarks();
  result.listings = kernel.take_listings();
  return result;
}

} // namespace heddle::spirv

#include "codegen/amdgpu/amdgpu.h"

#include "codegen/amdgpu/memory.h"
#include "codegen/amdgpu/operations.h"
#include "codegen/amdgpu/target.h"
#include "codegen/common/arithmetic.h"
#include "codegen/common/machine_code.h"
#include "codegen/gpu/lowering.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "ir/shared_layout.h"

#include <llvm/IR/DebugInfo.h>

namespace heddle::amdgpu {

using namespace llvm;

namespace {

Status refuse_heap(const codegen::Kernel& kernel) {
  for (const CallInst* call : ir::collect<CallInst>(kernel.module()))
    if (const std::optional<ir::Op> op = ir::op_of(*call);
        op == ir::Op::Allocate || op == ir::Op::Deallocate)
      return gpu::not_supported(kernel, *call, "allocating memory in a kernel");
  return {};
}

/// A call returns only when all its lanes have, so no lane can end the wavefront while another is
/// still writing a report.
void keep_reports_out_of_line(Module& module) {
  for (Function& function : module)
    if (function.getName().starts_with("__heddle_report_"))
      function.addFnAttr(Attribute::NoInline);
}

Status lower(codegen::Kernel& kernel, const Target& target, const ir::DeviceLibrary& library) {
  Module& module = kernel.module();
  const bool flush_subnormals = ir::flushes_subnormals(kernel.function());
  const BindingsVariable bindings(module);
  gpu::lower_reports(kernel, [&](IRBuilderBase& at) { return bindings.report_buffer(at); });
  HEDDLE_TRY(refuse_heap(kernel));
  codegen::use_half_instructions(module, /*has_arithmetic=*/true);
  HEDDLE_TRY(kernel.complete(library));
  StripDebugInfo(module);
  keep_reports_out_of_line(module);
  gpu::lower_variables(module, [&](IRBuilderBase& at) { return bindings.variable_table(at); });
  target.adopt(module, flush_subnormals);
  lower_operations(module, target.wavefront_lanes, bindings);
  place_memory(kernel.function());
  kernel.finish_stage("kernel");
  return {};
}

/// Keeps the assembly, and remarks on what its metadata says the kernel takes.
Status explain(codegen::Kernel& kernel, const Target& target) {
  std::string assembly = HEDDLE_TRY(codegen::emit_assembly(kernel.module(), *target.machine));
  const auto field = [&](StringRef key) {
    return StringRef(assembly).rsplit(key).second.split('\n').first.trim().str();
  };
  kernel.remark(fmt::format("wavefronts of {}; {} vector registers, {} spilled; {} bytes of stack",
                            target.wavefront_lanes, field(".vgpr_count:"),
                            field(".vgpr_spill_count:"), field(".private_segment_fixed_size:")));
  kernel.add_listing({"s", std::move(assembly)});
  return {};
}

} // namespace

Expected<GpuKernel> compile(const GpuCompileRequest& request, const ir::DeviceLibrary& library) {
  const Target target = HEDDLE_TRY(Target::create(request.target.architecture));
  codegen::Kernel kernel =
      HEDDLE_TRY(codegen::Kernel::open(request.image, request.kernel, request.explain));
  HEDDLE_TRY(lower(kernel, target, library));

  Module& module = kernel.module();
  ir::run_passes(module, "default<O3>", target.machine.get());
  BindingsVariable::define(module);
  define_shared_variables(module);
  kernel.finish_stage("final");
  if (kernel.is_explained())
    HEDDLE_TRY(explain(kernel, target));

  const std::uint32_t shared_bytes = ir::lay_out_shared(kernel.function()).dynamic_offset;
  const codegen::ObjectFile object = HEDDLE_TRY(codegen::emit_object(module, *target.machine));
  return GpuKernel{.code = HEDDLE_TRY(codegen::link_shared(object.bytes)),
                   .shared_bytes = shared_bytes,
                   .remarks = kernel.take_remarks(),
                   .listings = kernel.take_listings()};
}

} // namespace heddle::amdgpu

#include "codegen/spirv/emit.h"

#include "codegen/common/machine_code.h"
#include "codegen/gpu/lowering.h"
#include "codegen/spirv/arithmetic.h"
#include "codegen/spirv/builtins.h"
#include "codegen/spirv/retyping.h"
#include "ir/rewrite.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

namespace heddle::spirv {

using namespace llvm;

namespace {

/// Why the device cannot hold a value of `type`, if it cannot.
const char* missing_type(const Type* type, const Abilities& abilities) {
  if (type->isDoubleTy())
    return abilities.doubles ? nullptr : "double precision";
  if (type->isFloatingPointTy() && !type->isFloatTy())
    return "floating point of other than 32 or 64 bits";
  return nullptr;
}

bool is_plain(const Instruction& instruction) {
  if (isa<CallInst>(instruction))
    return !builtin_name(instruction).empty() || is_native_intrinsic(instruction);
  return instruction.getOpcode() != Instruction::FRem &&
         isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, PHINode, BranchInst,
             ReturnInst, AllocaInst, LoadInst, StoreInst, GetElementPtrInst>(instruction);
}

/// Takes away all that speaks of another target, and all that a driver could take for a licence.
void strip_to_essentials(Function& function) {
  StripDebugInfo(*function.getParent());
  for (NamedMDNode& node : make_early_inc_range(function.getParent()->named_metadata()))
    node.eraseFromParent();
  function.setAttributes({});
  for (Instruction& instruction : instructions(function)) {
    instruction.dropUnknownNonDebugMetadata();
    if (isa<FPMathOperator>(instruction))
      instruction.copyFastMathFlags(FastMathFlags());
    for (Use& operand : instruction.operands())
      if (isa<UndefValue>(operand))
        operand.set(Constant::getNullValue(operand->getType()));
  }
  // SPIR-V wants each block after those that dominate it.
  for (BasicBlock* block : drop_begin(ReversePostOrderTraversal<Function*>(&function)))
    block->moveAfter(&function.back());
}

} // namespace

Status check_plain(const codegen::Kernel& kernel, const Abilities& abilities) {
  // The best instruction to blame is the first that has a line.
  std::optional<Status> refusal;
  for (const Instruction& instruction : instructions(kernel.function())) {
    const char* missing = missing_type(instruction.getType(), abilities);
    for (const Value* operand : instruction.operand_values())
      missing = missing ? missing : missing_type(operand->getType(), abilities);
    if (!missing && is_plain(instruction))
      continue;
    refusal = gpu::not_supported(kernel, instruction,
                                 missing ? missing : describe_operation(instruction));
    if (instruction.getDebugLoc())
      break;
  }
  return refusal.value_or(Status());
}

Expected<Bytes> emit_spirv(codegen::Kernel& kernel, bool uses_sub_groups) {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  // Shuffles need version 1.3; all else is in 1.2, which every driver that reads SPIR-V knows.
  const Triple triple(uses_sub_groups ? "spirv64v1.3-unknown-unknown"
                                      : "spirv64v1.2-unknown-unknown");
  std::string problem;
  const Target* target = TargetRegistry::lookupTarget(triple, problem);
  HEDDLE_ASSERT(target);
  // The driver optimises, and LLVM's own passes would undo the legalising.
  const std::unique_ptr<TargetMachine> machine(target->createTargetMachine(
      triple, "", "", TargetOptions(), std::nullopt, std::nullopt, CodeGenOptLevel::None));

  Module& module = kernel.module();
  Function& function = kernel.function();
  strip_to_essentials(function);
  function.setName(gpu_entry_symbol);
  function.setCallingConv(CallingConv::SPIR_KERNEL);
  if (uses_sub_groups) {
    Constant* size = ConstantInt::get(Type::getInt32Ty(module.getContext()), warp_size);
    function.setMetadata("intel_reqd_sub_group_size",
                         MDNode::get(module.getContext(), ConstantAsMetadata::get(size)));
  }
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
  ir::run_passes(module, "strip-dead-prototypes");
  kernel.finish_stage("final");
  return HEDDLE_TRY(codegen::emit_object(module, *machine)).bytes;
}

} // namespace heddle::spirv

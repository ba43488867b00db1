#include "codegen/spirv/emit.h"

#include "codegen/common/machine_code.h"
#include "codegen/gpu/lowering.h"
#include "codegen/spirv/builtins.h"
#include "codegen/spirv/intrinsics.h"
#include "codegen/spirv/retyping.h"
#include "ir/rewrite.h"
#include "support/files.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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
}

/// LLVM's SPIR-V back end keeps block labels in a static table, so a second module may inherit the
/// first one's. Each therefore gets a copy of this process, in which the back end has never run.
Expected<Bytes> emit_in_child(Module& module, TargetMachine& machine) {
  const Descriptor output = HEDDLE_TRY(make_memory_file("kernel.spv"));
  const pid_t child = ::fork();
  if (child < 0)
    return errno_error("cannot start the SPIR-V back end");
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const Expected<codegen::ObjectFile> object = codegen::emit_object(module, machine);
    const ByteView result = object ? ByteView(object->bytes) : bytes_of(object.error().message);
    std::_Exit(write_file(output.path(), result) && object ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int status = 0;
  if (::waitpid(child, &status, 0) < 0)
    return errno_error("cannot wait for the SPIR-V back end");
  Bytes result = HEDDLE_TRY(read_file(output.path()));
  if (status != 0)
    return user_error(ErrorCode::CompileFailed, "LLVM's SPIR-V back end failed. {}",
                      text_of(result));
  return result;
}

/// SPIR-V wants each block after those that dominate it. Intel's driver also crashes on a phi whose
/// first value is yet to be defined.
void define_before_use(Function& function) {
  const ReversePostOrderTraversal<Function*> order(&function);
  for (const auto [earlier, later] : zip(order, drop_begin(order)))
    later->moveAfter(earlier);
  for (BasicBlock& block : reverse(function))
    for (BasicBlock* successor : successors(&block))
      for (PHINode& phi : successor->phis()) {
        const unsigned place = phi.getBasicBlockIndex(&block);
        phi.getOperandUse(place).swap(phi.getOperandUse(0));
        phi.setIncomingBlock(place, phi.getIncomingBlock(0));
        phi.setIncomingBlock(0, &block);
      }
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

  // The driver optimises, and LLVM's own passes would undo the legalising.
  const std::unique_ptr<TargetMachine> machine(codegen::target_for(triple).createTargetMachine(
      triple, "", "", TargetOptions(), std::nullopt, std::nullopt, CodeGenOptLevel::None));

  Module& module = kernel.module();
  Function& function = kernel.function();
  strip_to_essentials(function);
  define_before_use(function);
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
  return emit_in_child(module, *machine);
}

} // namespace heddle::spirv

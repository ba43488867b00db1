#include "codegen/amdgpu/target.h"

#include "codegen/common/machine_code.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/TargetParser.h>

namespace heddle::amdgpu {

using namespace llvm;

Expected<Target> Target::create(const std::string& processor) {
  const AMDGPU::GPUKind kind = AMDGPU::parseArchAMDGCN(processor);
  if (kind == AMDGPU::GK_NONE)
    return user_error(ErrorCode::NotSupported, "'{}' is not an AMD GPU that Heddle knows",
                      processor);
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();

  const Triple triple("amdgcn-amd-amdhsa");

  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  Target target;
  target.wavefront_lanes = AMDGPU::getArchAttrAMDGCN(kind) & AMDGPU::FEATURE_WAVE32 ? 32 : 64;
  target.machine.reset(codegen::target_for(triple).createTargetMachine(
      triple, processor, fmt::format("+wavefrontsize{}", target.wavefront_lanes), options,
      Reloc::PIC_, std::nullopt, CodeGenOptLevel::Aggressive));
  return target;
}

void Target::adopt(Module& module, bool flush_subnormals) const {
  constexpr unsigned code_object_version = 500;
  module.setTargetTriple(machine->getTargetTriple());
  // The host aligns a 128-bit integer to 16 bytes, and structs must agree with it. LLVM takes every
  // offset and alignment from the module.
  module.setDataLayout(machine->createDataLayout().getStringRepresentation() + "-i128:128");
  module.setModuleFlag(Module::Error, "amdhsa_code_object_version", code_object_version);
  for (Function& function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr("target-cpu", machine->getTargetCPU());
    function.addFnAttr("target-features", machine->getTargetFeatureString());
    // One mode holds for the whole kernel.
    function.addFnAttr("denormal-fp-math-f32",
                       flush_subnormals ? "preserve-sign,preserve-sign" : "ieee,ieee");
  }
}

} // namespace heddle::amdgpu

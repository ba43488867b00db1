#include "codegen/host/target.h"

#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

namespace heddle::host {

using namespace llvm;

namespace {

struct Processor {
  Triple triple;
  std::string name;
  std::string features;
};

/// The levels of the x86-64 ABI.
const char* level_with(InstructionSet set) {
  return set == InstructionSet::Avx512 ? "x86-64-v4"
         : set == InstructionSet::Avx2 ? "x86-64-v3"
                                       : "x86-64-v2";
}

SubtargetFeatures host_features(InstructionSet ceiling) {
  SubtargetFeatures features;
  const StringMap<bool> found = sys::getHostCPUFeatures();
  // Turning a feature off turns off all that need it, so those come last.
  for (const bool enabled : {true, false})
    for (const auto& feature : found)
      if (feature.second == enabled)
        features.AddFeature(feature.first(), enabled);
  if (ceiling >= InstructionSet::Avx2)
    features.AddFeature(ceiling == InstructionSet::Avx2 ? "avx512f" : "avx", false);
  return features;
}

Processor x86_processor(InstructionSet set, bool is_portable) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  SubtargetFeatures features = is_portable ? SubtargetFeatures() : host_features(set);
  // Even a slow gather beats a loop over lanes, and is far less code.
  features.AddFeature("fast-gather");
  return {Triple(sys::getProcessTriple()),
          is_portable ? level_with(set) : sys::getHostCPUName().str(), features.getString()};
}

Processor any_aarch64() {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  return {Triple("aarch64-unknown-linux-gnu"), "generic", "+neon"};
}

} // namespace

Expected<Target> Target::create(InstructionSet instruction_set, bool is_portable) {
  const Processor processor = instruction_set == InstructionSet::Neon
                                  ? any_aarch64()
                                  : x86_processor(instruction_set, is_portable);
  const Triple& triple = processor.triple;
  std::string problem;
  const llvm::Target* architecture = TargetRegistry::lookupTarget(triple, problem);
  if (!architecture)
    return user_error(ErrorCode::NotSupported, "this processor is not supported: {}", problem);

  TargetOptions options;
  options.TrapUnreachable = true;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  Target target;
  target.machine_.reset(architecture->createTargetMachine(triple, processor.name,
                                                          processor.features, options, Reloc::PIC_,
                                                          std::nullopt, CodeGenOptLevel::Default));

  const auto has = [&](StringRef features) {
    return triple.isX86() && target.machine_->getMCSubtargetInfo()->checkFeatures(features);
  };
  if (has("+avx512f,+avx512bw,+avx512vl,+avx512dq"))
    target.vector_unit_ = VectorUnit::Avx512;
  else if (has("+avx2"))
    target.vector_unit_ = VectorUnit::Avx2;
  target.has_fma_ = has("+fma") || triple.isAArch64();
  target.converts_half_ = has("+f16c") || triple.isAArch64();
  return target;
}

void Target::adopt(Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  for (Function& function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr("target-cpu", machine_->getTargetCPU());
    function.addFnAttr("target-features", machine_->getTargetFeatureString());
    function.addFnAttr("prefer-vector-width", std::to_string(vector_bits()));
    function.addFnAttr("min-legal-vector-width", std::to_string(vector_bits()));
    // A fault must happen where the source has it, and an overflow must meet the guard pages.
    function.addFnAttr(Attribute::NullPointerIsValid);
    function.addFnAttr("probe-stack", "inline-asm");
    function.setUWTableKind(UWTableKind::Async);
  }
}

} // namespace heddle::host

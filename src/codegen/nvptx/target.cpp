#include "codegen/nvptx/target.h"

#include "codegen/common/machine_code.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

namespace heddle::nvptx {

using namespace llvm;

namespace {

struct Architecture {
  unsigned number;
  unsigned first_version; ///< Of PTX.
};

constexpr Architecture architectures[] = {{120, 87}, {100, 86}, {90, 78}, {89, 78},
                                          {86, 71},  {80, 70},  {75, 63}};

unsigned choose_architecture(const ptx::Target& target) {
  for (const auto& [number, first_version] : architectures)
    if (number <= target.architecture && first_version <= target.version)
      return number;
  return ptx::oldest_architecture;
}

} // namespace

std::unique_ptr<TargetMachine> make_machine(const ptx::Target& target) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();

  const Triple triple("nvptx64-nvidia-cuda");

  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard; // The front end has applied -fmad.
  // Without the feature, LLVM writes the oldest version that knows the architecture.
  return std::unique_ptr<TargetMachine>(codegen::target_for(triple).createTargetMachine(
      triple, fmt::format("sm_{}", choose_architecture(target)),
      fmt::format("+ptx{}", target.version), options, std::nullopt, std::nullopt,
      CodeGenOptLevel::Aggressive));
}

void adopt_machine(Module& module, const TargetMachine& machine, bool flush_subnormals) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  for (Function& function : module)
    if (flush_subnormals && !function.isDeclaration())
      function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

} // namespace heddle::nvptx

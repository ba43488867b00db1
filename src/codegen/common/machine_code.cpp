#include "codegen/common/machine_code.h"

#include "support/files.h"

#include <lld/Common/Driver.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <llvm/MC/TargetRegistry.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace heddle::codegen {

using namespace llvm;

namespace {

struct MachineCode {
  SmallString<0> bytes;
  std::uint64_t frame_bytes = 0;
  std::string errors;
};

void record_diagnostic(const DiagnosticInfo* diagnostic, void* machine_code) {
  auto& code = *static_cast<MachineCode*>(machine_code);
  if (const auto* frame = dyn_cast<DiagnosticInfoStackSize>(diagnostic)) {
    code.frame_bytes += frame->getStackSize();
  } else if (diagnostic->getSeverity() == DS_Error) {
    raw_string_ostream stream(code.errors);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic->print(printer);
  }
}

Expected<MachineCode> generate(Module& module, TargetMachine& machine, CodeGenFileType type) {
  // A warning for every frame is how LLVM tells their sizes.
  for (Function& function : module)
    if (!function.isDeclaration())
      function.addFnAttr("warn-stack-size", "0");
  MachineCode code;
  module.getContext().setDiagnosticHandlerCallBack(record_diagnostic, &code);
  {
    raw_svector_ostream stream(code.bytes);
    legacy::PassManager passes;
    const bool refused = machine.addPassesToEmitFile(passes, stream, nullptr, type);
    HEDDLE_ASSERT(!refused);
    passes.run(module);
  }
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (!code.errors.empty())
    return user_error(ErrorCode::CompileFailed, "{}", code.errors);
  return code;
}

} // namespace

const Target& target_for(const Triple& triple) {
  std::string problem;
  const Target* target = TargetRegistry::lookupTarget(triple, problem);
  HEDDLE_ASSERT(target);
  return *target;
}

Expected<ObjectFile> emit_object(Module& module, TargetMachine& machine) {
  const MachineCode code = HEDDLE_TRY(generate(module, machine, CodeGenFileType::ObjectFile));
  return ObjectFile{copy_bytes(bytes_of(code.bytes.str())), code.frame_bytes};
}

Expected<std::string> emit_assembly(const Module& module, TargetMachine& machine) {
  const std::unique_ptr<Module> copy = CloneModule(module);
  StripDebugInfo(*copy);
  return std::string(HEDDLE_TRY(generate(*copy, machine, CodeGenFileType::AssemblyFile)).bytes);
}

Expected<Bytes> link_shared(ByteView object, ArrayRef<const char*> more_arguments) {
  const Descriptor input = HEDDLE_TRY(make_memory_file("kernel.o", object));
  const std::string input_path = input.path();
  std::vector<const char*> arguments{"ld.lld", "-shared", "-zdefs",          "--threads=1",
                                     "-o",     "-",       input_path.c_str()};
  append_range(arguments, more_arguments);

  // LLD writes either beside a named file, which needs a writable folder, or to standard output,
  // for which this process has no other use.
  const Descriptor output = HEDDLE_TRY(make_memory_file("kernel.so"));
  if (::dup2(output.get(), STDOUT_FILENO) < 0)
    return errno_error("cannot redirect the linker's output");
  std::string messages;
  raw_string_ostream stream(messages);
  const lld::Result result = lld::lldMain(arguments, outs(), stream, {{lld::Gnu, &lld::elf::link}});
  HEDDLE_ASSERT(result.canRunAgain);
  if (result.retCode != 0)
    return user_error(ErrorCode::CompileFailed, "{}", StringRef(messages).trim().str());
  outs().flush();
  return read_file(output.path());
}

} // namespace heddle::codegen

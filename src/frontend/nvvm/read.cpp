#include "frontend/nvvm/read.h"

#include "frontend/cpp/from_nvptx.h"
#include "frontend/cpp/pack.h"
#include "frontend/nvvm/intrinsics.h"
#include "ir/dialect.h"
#include "ir/rewrite.h"
#include "support/files.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace heddle::nvvm {

using namespace llvm;

namespace {

const Triple nvptx_triple("nvptx64-nvidia-cuda");

tl::unexpected<Error> invalid(const NvvmModule& source, const std::string& problem) {
  return user_error(ErrorCode::CompileFailed, "{}: error: {}", source.name,
                    StringRef(problem).trim().str());
}

Expected<std::unique_ptr<Module>> parse(const NvvmModule& source, LLVMContext& context) {
  const StringRef contents = text_of(source.contents);
  if (isBitcode(contents.bytes_begin(), contents.bytes_end())) {
    auto module = parseBitcodeFile(MemoryBufferRef(contents, source.name), context);
    if (!module)
      return invalid(source, toString(module.takeError()));
    return std::move(*module);
  }

  // Clients may count the terminator in the size.
  SourceMgr files;
  const unsigned file =
      files.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(contents.rtrim('\0')), SMLoc());
  auto module = std::make_unique<Module>(source.name, context);
  // Upgrading debug information would end the process if the module were invalid.
  if (SMDiagnostic problem; LLParser(files.getMemoryBuffer(file)->getBuffer(), files, problem,
                                     module.get(), nullptr, context)
                                .Run(/*UpgradeDebugInfo=*/false))
    return user_error(ErrorCode::CompileFailed, "{}:{}:{}: error: {}", source.name,
                      problem.getLineNo(), problem.getColumnNo() + 1, problem.getMessage().str());
  return module;
}

Expected<std::unique_ptr<Module>> load(const NvvmModule& source, LLVMContext& context) {
  std::unique_ptr<Module> module = HEDDLE_TRY(parse(source, context));
  if (module->getTargetTriple().empty())
    module->setTargetTriple(nvptx_triple);
  if (module->getDataLayout().getPointerSize() != sizeof(void*) ||
      module->getTargetTriple().isArch32Bit())
    return invalid(source, "32-bit addresses are not supported");
  module->setTargetTriple(nvptx_triple);
  module->setDataLayout(nvptx_triple.computeDataLayout());

  std::string problem;
  raw_string_ostream stream(problem);
  bool has_bad_debug_information = false;
  if (verifyModule(*module, &stream, &has_bad_debug_information))
    return invalid(source, problem);
  if (has_bad_debug_information ||
      getDebugMetadataVersionFromModule(*module) != DEBUG_METADATA_VERSION)
    StripDebugInfo(*module);
  return module;
}

Status link_into(Module& program, const NvvmModule& source) {
  std::unique_ptr<Module> module = HEDDLE_TRY(load(source, program.getContext()));
  std::string problem;
  program.getContext().setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo* diagnostic, void* text) {
        raw_string_ostream stream(*static_cast<std::string*>(text));
        DiagnosticPrinterRawOStream printer(stream);
        diagnostic->print(printer);
      },
      &problem);
  const bool failed = source.is_lazy ? !ir::link_needed(program, std::move(module))
                                     : Linker::linkModules(program, std::move(module));
  program.getContext().setDiagnosticHandlerCallBack([](const DiagnosticInfo*, void*) {});
  if (failed)
    return invalid(source, problem);
  return {};
}

bool needs_libdevice(const Function& function) {
  return function.isDeclaration() && !function.use_empty() &&
         function.getName().starts_with("__nv_");
}

Status link_libdevice(Module& program, const std::filesystem::path& file) {
  if (none_of(program, needs_libdevice))
    return {};
  HEDDLE_TRY(link_into(program, {"libdevice", HEDDLE_TRY(read_file(file)), /*is_lazy=*/true}));
  if (const auto missing = find_if(program, needs_libdevice); missing != program.end())
    return user_error(ErrorCode::CompileFailed, "error: libdevice's '{}' is not supported",
                      missing->getName().str());
  return {};
}

void show_variables_to_host(Module& program) {
  for (GlobalVariable& variable : program.globals())
    if (!variable.isDeclaration() && !variable.hasLocalLinkage() &&
        !variable.hasAppendingLinkage() && !ir::is_in(variable, ir::Space::Shared))
      variable.setExternallyInitialized(true);
}

} // namespace

Expected<ImageReply> read(const NvvmRequest& request, const std::filesystem::path& libdevice) {
  LLVMContext context;
  Module program(request.modules.empty() ? "" : request.modules.front().name, context);
  for (const NvvmModule& source : request.modules)
    if (!source.is_lazy)
      HEDDLE_TRY(link_into(program, source));
  HEDDLE_TRY(link_libdevice(program, libdevice));
  for (const NvvmModule& source : request.modules)
    if (source.is_lazy) {
      HEDDLE_TRY(link_into(program, source));
      HEDDLE_TRY(link_libdevice(program, libdevice));
    }

  HEDDLE_TRY(translate_intrinsics(program));
  show_variables_to_host(program);
  frontend::translate_from_nvptx(program);
  if (request.flush_subnormals)
    for_each(program, ir::mark_flushes_subnormals);
  return ImageReply{frontend::write_relocatable(program)};
}

} // namespace heddle::nvvm

#include "codegen/host/shared_object.h"

#include "ir/queries.h"
#include "support/files.h"

#include <lld/Common/Driver.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace heddle::host {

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

Expected<MachineCode> generate(Module& module, const Target& target, CodeGenFileType type) {
  // A warning for every frame is how LLVM tells their sizes.
  for (Function& function : module)
    if (!function.isDeclaration())
      function.addFnAttr("warn-stack-size", "0");
  MachineCode code;
  module.getContext().setDiagnosticHandlerCallBack(record_diagnostic, &code);
  {
    raw_svector_ostream stream(code.bytes);
    legacy::PassManager passes;
    const bool refused = target.machine().addPassesToEmitFile(passes, stream, nullptr, type);
    HEDDLE_ASSERT(!refused);
    passes.run(module);
  }
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (!code.errors.empty())
    return user_error(ErrorCode::CompileFailed, "{}", code.errors);
  return code;
}

/// The libraries that LLVM's code may call, for memcpy, fma or 128-bit division. This process has
/// them loaded, which spares a search.
std::vector<const char*> support_libraries() {
  std::vector<const char*> paths;
  for (const char* name : {"libc.so.6", "libm.so.6", "libgcc_s.so.1"}) {
    link_map* library = nullptr;
    if (void* handle = ::dlopen(name, RTLD_LAZY);
        handle && ::dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) == 0)
      paths.push_back(library->l_name);
  }
  return paths;
}

Expected<Bytes> link_object(StringRef object) {
  const Descriptor input = HEDDLE_TRY(make_memory_file("kernel.o", bytes_of(object)));
  const std::string input_path = input.path();
  std::vector<const char*> arguments{
      "ld.lld",      "-shared",     "-zdefs", "-znow", "--eh-frame-hdr",
      "--as-needed", "--threads=1", "-o",     "-",     input_path.c_str()};
  append_range(arguments, support_libraries());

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

} // namespace

Expected<SharedObject> emit_shared_object(Module& module, const Target& target) {
  const MachineCode code = HEDDLE_TRY(generate(module, target, CodeGenFileType::ObjectFile));
  return SharedObject{HEDDLE_TRY(link_object(code.bytes)), code.frame_bytes};
}

Expected<std::string> emit_assembly(const Module& module, const Target& target) {
  const std::unique_ptr<Module> copy = CloneModule(module);
  StripDebugInfo(*copy);
  return std::string(HEDDLE_TRY(generate(*copy, target, CodeGenFileType::AssemblyFile)).bytes);
}

Expected<LocateReply> locate(const LocateRequest& request) {
  auto object = object::ObjectFile::createObjectFile(MemoryBufferRef(text_of(request.object), ""));
  if (!object)
    return user_error(ErrorCode::InvalidImage, "the kernel's code cannot be read: {}",
                      toString(object.takeError()));
  const DIInliningInfo found = DWARFContext::create(**object)->getInliningInfoForAddress(
      {request.offset, object::SectionedAddress::UndefSection},
      {DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, DINameKind::ShortName});

  LocateReply reply;
  for (unsigned depth = 0; depth < found.getNumberOfFrames(); ++depth) {
    const DILineInfo& frame = found.getFrame(depth);
    const bool is_outermost = depth + 1 == found.getNumberOfFrames();
    if (frame.FileName != DILineInfo::BadString &&
        (is_outermost || !ir::is_own_header(frame.FileName)))
      reply.frames.push_back(
          {frame.FunctionName, frame.FileName, frame.Line ? frame.Line : frame.StartLine});
  }
  return reply;
}

} // namespace heddle::host

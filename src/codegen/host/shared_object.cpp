#include "codegen/host/shared_object.h"

#include "codegen/common/machine_code.h"
#include "ir/queries.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>

#include <dlfcn.h>
#include <link.h>
#include <llvm/Object/SymbolSize.h>

namespace heddle::host {

using namespace llvm;

namespace {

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

/// Line tables name only the functions into which something is inlined.
std::string symbol_at(const object::ObjectFile& file, std::uint64_t offset) {
  for (const auto& [symbol, size] : object::computeSymbolSizes(file))
    if (offset - expectedToOptional(symbol.getValue()).value_or(0) < size)
      return ir::source_name(expectedToOptional(symbol.getName()).value_or(""));
  return {};
}

} // namespace

Expected<SharedObject> emit_shared_object(Module& module, const Target& target) {
  const codegen::ObjectFile object = HEDDLE_TRY(codegen::emit_object(module, target.machine()));
  std::vector<const char*> arguments{"-znow", "--eh-frame-hdr", "--as-needed"};
  append_range(arguments, support_libraries());
  return SharedObject{HEDDLE_TRY(codegen::link_shared(object.bytes, arguments)),
                      object.frame_bytes};
}

Expected<LocateReply> locate(const LocateRequest& request) {
  auto object = object::ObjectFile::createObjectFile(MemoryBufferRef(text_of(request.object), ""));
  if (!object)
    return user_error(ErrorCode::InvalidImage, "the code cannot be read: {}",
                      toString(object.takeError()));
  // Damaged debug information only means that there are no lines.
  const auto lines = DWARFContext::create(**object, DWARFContext::ProcessDebugRelocations::Process,
                                          nullptr, "", consumeError, consumeError);
  LocateReply reply;
  for (const std::uint64_t offset : request.offsets) {
    const DIInliningInfo found = lines->getInliningInfoForAddress(
        {offset, object::SectionedAddress::UndefSection},
        {DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, DINameKind::ShortName});
    std::vector<SourceLocation>& stack = reply.stacks.emplace_back();
    for (unsigned depth = 0; depth < found.getNumberOfFrames(); ++depth) {
      const DILineInfo& frame = found.getFrame(depth);
      if (frame.FileName != DILineInfo::BadString && !ir::is_own_header(frame.FileName))
        stack.push_back({frame.FunctionName == DILineInfo::BadString ? symbol_at(**object, offset)
                                                                     : frame.FunctionName,
                         frame.FileName, frame.Line ? frame.Line : frame.StartLine});
    }
  }
  return reply;
}

} // namespace heddle::host

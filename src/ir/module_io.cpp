#include "ir/module_io.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace heddle::ir {

namespace {

auto unreadable(llvm::Error cause) {
  return user_error(ErrorCode::InvalidImage, "the device code cannot be read: {}",
                    llvm::toString(std::move(cause)));
}

llvm::Error read_bodies_from(llvm::StringRef root, llvm::Module& module) {
  for (bool found_more = true; std::exchange(found_more, false);)
    for (llvm::Function& function : module) {
      if (!function.isMaterializable() ||
          (function.materialized_use_empty() && function.getName() != root))
        continue;
      if (llvm::Error failure = function.materialize())
        return failure;
      found_more = true;
    }
  for (llvm::Function& function : module)
    if (function.isMaterializable()) {
      function.deleteBody();
      function.setComdat(nullptr);
    }
  return module.materializeAll();
}

} // namespace

Expected<std::unique_ptr<llvm::Module>> read_bitcode(ByteView bitcode, llvm::LLVMContext& context) {
  auto module = llvm::parseBitcodeFile({text_of(bitcode), "kernels"}, context);
  if (!module)
    return unreadable(module.takeError());
  return std::move(*module);
}

Expected<std::unique_ptr<llvm::Module>> read_bitcode_from(llvm::StringRef root, ByteView bitcode,
                                                          llvm::LLVMContext& context) {
  auto module = llvm::getLazyBitcodeModule({text_of(bitcode), "kernels"}, context);
  if (!module)
    return unreadable(module.takeError());
  if (llvm::Error failure = read_bodies_from(root, **module))
    return unreadable(std::move(failure));
  return std::move(*module);
}

Bytes write_bitcode(const llvm::Module& module) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return copy_bytes(bytes_of(bitcode));
}

std::string to_text(const llvm::Module& module) {
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  llvm::StripDebugInfo(*copy);
  std::string text;
  llvm::raw_string_ostream(text) << *copy;
  return text;
}

void assert_valid(const llvm::Module& module, const char* stage) {
  if (llvm::verifyModule(module, &llvm::errs()))
    HEDDLE_UNREACHABLE(fmt::format("invalid IR after {}", stage).c_str());
}

} // namespace heddle::ir

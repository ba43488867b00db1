#pragma once

#include "support/bytes.h"
#include "support/error.h"

#include <llvm/IR/Module.h>

#include <memory>

namespace heddle::ir {

Expected<std::unique_ptr<llvm::Module>> read_bitcode(ByteView bitcode, llvm::LLVMContext& context);
/// Reads the body of the function `root` and of those that it may call. The others become
/// declarations, so that one kernel of many costs little more than it would alone.
Expected<std::unique_ptr<llvm::Module>> read_bitcode_from(llvm::StringRef root, ByteView bitcode,
                                                          llvm::LLVMContext& context);
Bytes write_bitcode(const llvm::Module& module);

/// Textual IR, for people.
std::string to_text(const llvm::Module& module);

/// Stops the process if Heddle has made `module` invalid, naming the stage that did.
void assert_valid(const llvm::Module& module, const char* stage);

} // namespace heddle::ir

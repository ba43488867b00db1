// LLVM's code generators and LLD, with their failures as errors.
#pragma once

#include "support/bytes.h"
#include "support/error.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace heddle::codegen {

/// LLVM's code generator for `triple`, which the caller has initialised.
const llvm::Target& target_for(const llvm::Triple& triple);

struct ObjectFile {
  Bytes bytes;
  std::uint64_t frame_bytes = 0; ///< The stack frames of all its functions together.
};

/// Leaves `module` fit for nothing else.
Expected<ObjectFile> emit_object(llvm::Module& module, llvm::TargetMachine& machine);

/// Without debug information.
Expected<std::string> emit_assembly(const llvm::Module& module, llvm::TargetMachine& machine);

/// Makes a shared object, in which no symbol is left undefined, of an ELF object file.
Expected<Bytes> link_shared(ByteView object, llvm::ArrayRef<const char*> more_arguments = {});

} // namespace heddle::codegen

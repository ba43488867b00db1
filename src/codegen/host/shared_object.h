// From LLVM IR to a shared object, and from an address in one back to the source.
#pragma once

#include "codegen/host/target.h"
#include "protocol/messages.h"

#include <llvm/IR/Module.h>

namespace heddle::host {

struct SharedObject {
  Bytes bytes;
  std::uint64_t frame_bytes = 0; ///< The stack frames of all its functions together.
};

Expected<SharedObject> emit_shared_object(llvm::Module& module, const Target& target);

Expected<LocateReply> locate(const LocateRequest& request);

} // namespace heddle::host

#include "codegen/cpu/scalarise.h"

#include "codegen/common/block_operations.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace heddle::cpu {

using namespace llvm;

void scalarise(Function& kernel) {
  for (IntrinsicInst* call : ir::collect<IntrinsicInst>(kernel)) {
    if (auto* operation = dyn_cast<MemIntrinsic>(call))
      codegen::expand_block_operation(*operation);
    else if (call->isAssumeLikeIntrinsic() && call->use_empty())
      call->eraseFromParent();
  }
  ir::run_passes(kernel, "scalarizer<load-store;variable-insert-extract>");
}

} // namespace heddle::cpu

#include "codegen/cpu/pinned_loads.h"

#include "ir/queries.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace heddle::cpu {

using namespace llvm;

PinnedLoads::PinnedLoads(Function& function) : function_(function) {
  for (IntrinsicInst* call : ir::collect<IntrinsicInst>(function))
    if (call->getIntrinsicID() == Intrinsic::masked_load && !call->use_empty())
      IRBuilder<>(call->getNextNode())
          .CreateIntrinsic(Intrinsic::fake_use, ArrayRef<Type*>(), {call});
}

PinnedLoads::~PinnedLoads() {
  SmallVector<WeakTrackingVH> released;
  for (IntrinsicInst* call : ir::collect<IntrinsicInst>(function_))
    if (call->getIntrinsicID() == Intrinsic::fake_use) {
      released.emplace_back(call->getArgOperand(0));
      call->eraseFromParent();
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(released);
}

} // namespace heddle::cpu

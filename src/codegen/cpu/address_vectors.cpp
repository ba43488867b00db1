// Keeps vectors of addresses in the forms that LLVM's later stages handle well.
#include "codegen/cpu/registers.h"

#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace heddle::cpu {

using namespace llvm;

void hide_compared_addresses(Function& function) {
  for (Instruction* instruction : ir::collect(function)) {
    Use* addresses =
        isa<ICmpInst, PtrToIntInst>(instruction) ? &instruction->getOperandUse(0) : nullptr;
    auto* type = addresses ? dyn_cast<VectorType>(addresses->get()->getType()) : nullptr;
    if (!type || !type->getElementType()->isPointerTy())
      continue;
    IRBuilder<> builder(instruction);
    Type* integers = type->getWithNewType(builder.getInt64Ty());
    Value* reals = builder.CreateBitCast(builder.CreatePtrToInt(*addresses, integers),
                                         type->getWithNewType(builder.getDoubleTy()));
    Value* hidden =
        builder.CreateBitCast(builder.CreateArithmeticFence(reals, reals->getType()), integers);
    const auto* compare = dyn_cast<ICmpInst>(instruction);
    ir::replace(*instruction,
                compare
                    ? builder.CreateICmp(compare->getPredicate(), hidden,
                                         builder.CreatePtrToInt(compare->getOperand(1), integers))
                    : builder.CreateZExtOrTrunc(hidden, instruction->getType()));
  }
}

void keep_indices_narrow(Function& function) {
  for (IntrinsicInst* call : ir::collect<IntrinsicInst>(function)) {
    const Intrinsic::ID id = call->getIntrinsicID();
    if (id != Intrinsic::masked_gather && id != Intrinsic::masked_scatter)
      continue;
    Use& addresses = call->getArgOperandUse(id == Intrinsic::masked_scatter ? 1 : 0);
    auto* step = dyn_cast<GetElementPtrInst>(addresses);
    using namespace PatternMatch;
    if (Value* narrow = nullptr; step && step->getNumIndices() == 1 &&
                                 match(step->getOperand(1), m_SExtLike(m_Value(narrow))))
      addresses.set(IRBuilder<>(call).CreateGEP(step->getSourceElementType(),
                                                step->getPointerOperand(), narrow));
  }
}

} // namespace heddle::cpu

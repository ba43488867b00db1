#include "codegen/check/prober.h"

#include "ir/dialect.h"
#include "ir/queries.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace heddle::check {
namespace {

Value* thread_number(IRBuilderBase& builder) {
  Value* number = builder.getInt32(0);
  for (const unsigned axis : {2, 1, 0})
    number = builder.CreateAdd(
        builder.CreateMul(number, ir::emit(builder, ir::Op::BlockSize, builder.getInt32(axis))),
        ir::emit(builder, ir::Op::ThreadIndex, builder.getInt32(axis)));
  return number;
}

Value* as_word(IRBuilderBase& builder, Value* value) {
  if (!value)
    return PoisonValue::get(builder.getInt64Ty());
  if (value->getType()->isPointerTy())
    return builder.CreatePtrToInt(value, builder.getInt64Ty());
  return builder.CreateSExtOrTrunc(
      builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getPrimitiveSizeInBits())),
      builder.getInt64Ty());
}

} // namespace

std::uint32_t Prober::add_site(Site site, const DebugLoc& line) {
  site.frame = frame_of(line);
  table_.sites.push_back(std::move(site));
  return table_.sites.size() - 1;
}

Value* Prober::probe(IRBuilderBase& builder, Site site, Operands operands) {
  const bool is_rare = site.kind >= Site::Kind::Allocate;
  drafts_.push_back(std::move(site));
  Value* thread = thread_number(builder);
  return ir::emit(builder, is_rare ? ir::Op::RareProbe : ir::Op::Probe,
                  {builder.getInt32(drafts_.size() - 1), thread, as_word(builder, operands.address),
                   as_word(builder, operands.value),
                   operands.taint ? operands.taint : PoisonValue::get(builder.getInt32Ty())});
}

Value* Prober::probe_unless(Value* condition, IRBuilderBase& builder, Site site,
                            Operands operands) {
  const DebugLoc line = builder.getCurrentDebugLocation();
  BasicBlock* start = builder.GetInsertBlock();
  Value* is_needed = builder.CreateNot(condition);
  Instruction* end =
      SplitBlockAndInsertIfThen(is_needed, builder.GetInsertPoint(), /*Unreachable=*/false);
  builder.SetInsertPoint(end);
  builder.SetCurrentDebugLocation(line);
  Value* found = probe(builder, std::move(site), operands);
  builder.SetInsertPoint(end->getSuccessor(0)->begin());
  PHINode* taint = builder.CreatePHI(found->getType(), 2);
  taint->addIncoming(builder.getInt32(0), start);
  taint->addIncoming(found, end->getParent());
  return taint;
}

void Prober::probe_if(Value* condition, Instruction& instruction, Site site, Operands operands) {
  if (const auto* known = dyn_cast<Constant>(condition); known && !known->isOneValue())
    return;
  IRBuilder<> builder(&instruction);
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(condition, instruction.getIterator(), /*Unreachable=*/false,
                                MDBuilder(instruction.getContext()).createUnlikelyBranchWeights()));
  builder.SetCurrentDebugLocation(instruction.getDebugLoc());
  probe(builder, std::move(site), operands);
}

SiteTable Prober::finish(Module& module) {
  // Only the numbers of accesses have to be small.
  for (const ir::Op op : {ir::Op::Probe, ir::Op::RareProbe})
    for (CallInst* call : ir::collect<CallInst>(module))
      if (ir::op_of(*call) == op) {
        const Site& draft = drafts_[cast<ConstantInt>(call->getArgOperand(0))->getZExtValue()];
        call->setArgOperand(
            0, ConstantInt::get(call->getType(), add_site(draft, call->getDebugLoc())));
      }
  return std::move(table_);
}

std::uint32_t Prober::frame_of(const DILocation* line) {
  if (!line)
    return 0;
  if (const auto known = frames_.find(line); known != frames_.end())
    return known->second;
  std::uint32_t frame = frame_of(line->getInlinedAt());
  if (!ir::is_own_header(line->getFilename())) {
    const DISubprogram* function = line->getScope()->getSubprogram();
    table_.frames.push_back({{function->getName().str(), line->getFilename().str(),
                              line->getLine() ? line->getLine() : function->getLine()},
                             frame});
    frame = table_.frames.size() - 1;
  }
  return frames_[line] = frame;
}

} // namespace heddle::check

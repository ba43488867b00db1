#include "frontend/array/flow.h"

namespace heddle::fusion {

using namespace llvm;

namespace {

BasicBlock* new_block(IRBuilderBase& builder) {
  return BasicBlock::Create(builder.getContext(), "", builder.GetInsertBlock()->getParent());
}

AllocaInst* slot_for(IRBuilderBase& builder, const Value* value) {
  BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  return value ? IRBuilder<>(&entry, entry.begin()).CreateAlloca(value->getType()) : nullptr;
}

void ask_to_unroll(Instruction& latch) {
  LLVMContext& context = latch.getContext();
  MDNode* loop = MDNode::getDistinct(
      context, {nullptr, MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"))});
  loop->replaceOperandWith(0, loop);
  latch.setMetadata(LLVMContext::MD_loop, loop);
}

} // namespace

void emit_if(IRBuilderBase& builder, Value* condition, function_ref<void()> body) {
  BasicBlock* inside = new_block(builder);
  BasicBlock* after = new_block(builder);
  builder.CreateCondBr(condition, inside, after);
  builder.SetInsertPoint(inside);
  body();
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

void emit_repeat(IRBuilderBase& builder, function_ref<Value*()> body) {
  BasicBlock* top = new_block(builder);
  builder.CreateBr(top);
  builder.SetInsertPoint(top);
  Value* goes_on = body();
  BasicBlock* after = new_block(builder);
  builder.CreateCondBr(goes_on, top, after);
  builder.SetInsertPoint(after);
}

void emit_for(IRBuilderBase& builder, Value* end, unsigned step, function_ref<void(Value*)> body) {
  const Local counter(builder, {arrays::int64, builder.getInt64(0)});
  emit_repeat(builder, [&] {
    Value* index = counter.get().real;
    body(index);
    Value* next = builder.CreateNSWAdd(index, builder.getInt64(step));
    counter.set({arrays::int64, next});
    return builder.CreateICmpSLT(next, end);
  });
  if (isa<Constant>(end))
    ask_to_unroll(*builder.GetInsertBlock()->getSinglePredecessor()->getTerminator());
}

Local::Local(IRBuilderBase& builder, Number initial)
    : builder_(builder), type_(initial.type), real_(slot_for(builder, initial.real)),
      imaginary_(slot_for(builder, initial.imaginary)) {
  set(initial);
}

Number Local::get() const {
  const auto read = [&](AllocaInst* slot) {
    return slot ? builder_.CreateLoad(slot->getAllocatedType(), slot) : nullptr;
  };
  return {type_, read(real_), read(imaginary_)};
}

void Local::set(Number number) const {
  builder_.CreateStore(number.real, real_);
  if (imaginary_)
    builder_.CreateStore(number.imaginary, imaginary_);
}

} // namespace heddle::fusion

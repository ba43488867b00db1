// The loop over lanes, for whatever has no vector form.
#include "codegen/cpu/gang_builder.h"

#include "codegen/cpu/indexed_address.h"
#include "codegen/cpu/members.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

/// A varying value in memory, where its lanes can be reached by number.
class LaneArray {
public:
  LaneArray(GangBuilder& builder, Type* type) : builder_(builder), type_(type), stored_(type) {
    if (!fits_lane(type)) {
      for (Type* member : members_of(type))
        members_.emplace_back(builder, member);
      return;
    }
    // Vectors of odd integers are packed in memory.
    if (type->isIntegerTy())
      stored_ =
          builder.getIntNTy(builder.kernel().module().getDataLayout().getTypeAllocSizeInBits(type));
    memory_ = builder.add_variable(builder.widen(stored_));
  }

  void set_all(Value* wide) {
    if (memory_)
      builder_.CreateStore(resize(wide, builder_.widen(stored_)), memory_);
    for (const auto [index, member] : enumerate(members_))
      member.set_all(builder_.CreateExtractValue(wide, index));
  }

  void set(Value* lane, Value* scalar) {
    if (memory_)
      builder_.CreateStore(resize(scalar, stored_), address(lane));
    for (const auto [index, member] : enumerate(members_))
      member.set(lane, get_member(builder_, scalar, index));
  }

  Value* get_all() {
    if (memory_)
      return resize(builder_.CreateLoad(builder_.widen(stored_), memory_), builder_.widen(type_));
    return from_members(builder_, builder_.widen(type_),
                        [&](unsigned index) { return members_[index].get_all(); });
  }

  Value* get(Value* lane) {
    if (memory_)
      return resize(builder_.CreateLoad(stored_, address(lane)), type_);
    return from_members(builder_, type_, [&](unsigned index) { return members_[index].get(lane); });
  }

private:
  Value* address(Value* lane) { return builder_.CreateInBoundsGEP(stored_, memory_, lane); }
  Value* resize(Value* value, Type* type) {
    return value->getType() == type ? value : builder_.CreateZExtOrTrunc(value, type);
  }

  GangBuilder& builder_;
  Type* type_;
  Type* stored_;
  AllocaInst* memory_ = nullptr;
  std::vector<LaneArray> members_;
};

/// Gives any lane's value of an operand, keeping as little of it in memory as it can.
class LaneReader {
public:
  LaneReader(GangBuilder& builder, Value& value)
      : builder_(builder), value_(value), shape_(builder.shapes().of(value)) {
    if (shape_.is_uniform() || is_stepped_address())
      return;
    address_ = value.getType()->isPointerTy() ? IndexedAddress::of(builder, value) : std::nullopt;
    lanes_.emplace(builder, address_ ? builder.getInt32Ty() : value.getType())
        .set_all(address_ ? address_->indices : builder.vector(value));
  }

  Value* get(Value* lane) {
    if (lanes_)
      return address_ ? address_->at(builder_, lanes_->get(lane)) : lanes_->get(lane);
    if (shape_.is_uniform())
      return builder_.base(value_);
    return builder_.CreatePtrAdd(builder_.base(value_),
                                 builder_.CreateMul(lane, builder_.getInt64(shape_.stride)));
  }

private:
  bool is_stepped_address() const {
    return value_.getType()->isPointerTy() && !shape_.is_varying() && builder_.layout().rows == 1;
  }

  GangBuilder& builder_;
  Value& value_;
  Shape shape_;
  std::optional<IndexedAddress> address_;
  std::optional<LaneArray> lanes_;
};

} // namespace

Value* GangBuilder::for_each_lane(ArrayRef<Value*> operands, Type* result,
                                  function_ref<Value*(ArrayRef<Value*>)> body, bool is_short) {
  std::vector<LaneReader> inputs;
  for (Value* operand : operands)
    inputs.emplace_back(*this, *operand);
  std::optional<LaneArray> output;
  if (!result->isVoidTy())
    output.emplace(*this, result);

  const auto run_lane = [&](Value* lane) {
    SmallVector<Value*> scalars;
    for (LaneReader& input : inputs)
      scalars.push_back(input.get(lane));
    if (Value* scalar = body(scalars); output)
      output->set(lane, scalar);
  };
  // With every lane on, a counter does; otherwise each round takes the lowest bit that is left.
  Value* first = is_full() ? getInt64(0) : CreateZExt(bits(mask_), getInt64Ty());
  BasicBlock* before = GetInsertBlock();
  BasicBlock* loop = add_block("lane");
  CreateBr(loop);
  SetInsertPoint(loop);
  PHINode* progress = CreatePHI(getInt64Ty(), 2);
  Value* lane = is_full() ? progress : CreateBinaryIntrinsic(Intrinsic::cttz, progress, getTrue());

  const unsigned step = is_full() && is_short ? std::min(width(), 4U) : 1;
  for (const unsigned ahead : seq(step))
    run_lane(ahead == 0 ? lane : CreateNUWAdd(lane, getInt64(ahead)));
  Value* next = is_full() ? CreateNUWAdd(progress, getInt64(step))
                          : CreateAnd(progress, CreateSub(progress, getInt64(1)));
  progress->addIncoming(first, before);
  progress->addIncoming(next, GetInsertBlock());
  BasicBlock* after = add_block("lanes.done");
  CreateCondBr(CreateICmpEQ(next, getInt64(is_full() ? width() : 0)), after, loop);
  SetInsertPoint(after);
  return output ? output->get_all() : nullptr;
}

} // namespace heddle::cpu

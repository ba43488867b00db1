#include "codegen/cpu/gang_builder.h"

#include "codegen/cpu/members.h"
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

namespace heddle::cpu {

using namespace llvm;

GangBuilder::GangBuilder(host::Kernel& kernel, const Shapes& shapes, BasicBlock& entry)
    : IRBuilder<>(&entry), kernel_(kernel), shapes_(shapes), entry_(entry) {}

Type* GangBuilder::widen(Type* type) const {
  if (fits_lane(type))
    return FixedVectorType::get(type, width());
  return StructType::get(
      type->getContext(),
      to_vector(map_range(members_of(type), [&](Type* member) { return widen(member); })));
}

VectorType* GangBuilder::mask_type() const {
  return FixedVectorType::get(Type::getInt1Ty(getContext()), width());
}

Type* GangBuilder::part_type(Type* type, Shape shape) const {
  return shape.is_varying() ? widen(type) : type;
}

Value* GangBuilder::base(Value& value, unsigned row) const {
  if (const auto* parameter = dyn_cast<Argument>(&value); parameter || isa<Instruction>(value)) {
    HEDDLE_ASSERT(!shapes_.of(value).is_varying());
    const Parts& bases = parts_.at(&value);
    return bases[bases.size() == 1 ? 0 : row];
  }
  return &value;
}

Value* GangBuilder::vector(Value& value) {
  const Shape shape = shapes_.of(value);
  if (shape.is_varying())
    return parts_.at(&value).front();
  if (shape.is_uniform())
    return splat(base(value));

  Type* type = value.getType();
  const auto lanes_of_row = [&](unsigned row) {
    return getInt(APInt::getBitsSet(width(), row * layout().columns, (row + 1) * layout().columns));
  };
  if (!fits_lane(type)) {
    Value* wide = splat(base(value));
    for (const unsigned row : seq(1u, layout().rows))
      wide = blend(CreateBitCast(lanes_of_row(row), mask_type()), splat(base(value, row)), wide);
    return wide;
  }
  // Processors cannot join masks that are shorter than a register, but can make them from bits.
  if (type->isIntegerTy(1) && layout().columns < kernel_.target().float_lanes()) {
    Value* lanes = getIntN(width(), 0);
    for (const unsigned row : seq(layout().rows))
      lanes = CreateOr(
          CreateSelect(CreateFreeze(base(value, row)), lanes_of_row(row), getIntN(width(), 0)),
          lanes);
    return CreateBitCast(lanes, mask_type());
  }
  Parts rows;
  for (const unsigned row : seq(layout().rows)) {
    Value* start = base(value, row);
    if (shape.stride != 0 && type->isPointerTy())
      rows.push_back(CreatePtrAdd(start, steps(getInt64Ty(), shape.stride)));
    else if (Value* flat = CreateVectorSplat(layout().columns, start); shape.stride == 0)
      rows.push_back(flat);
    else
      rows.push_back(CreateAdd(flat, steps(type, shape.stride)));
  }
  return join_rows(rows);
}

Value* GangBuilder::first_lane_of(Value& value) {
  const Shape shape = shapes_.of(value);
  Value* first = CreateBinaryIntrinsic(Intrinsic::cttz, bits(mask_), getTrue());
  if (shape.level > Level::Gang)
    return CreateExtractElement(vector(value), first);
  Value* lane = CreateZExtOrTrunc(first, value.getType());
  Value* column = CreateURem(lane, ConstantInt::get(value.getType(), layout().columns));
  return CreateAdd(base(value),
                   CreateMul(column, ConstantInt::getSigned(value.getType(), shape.stride)));
}

Parts GangBuilder::parts(Value& value, Shape shape) {
  if (shape.is_varying())
    return {vector(value)};
  Parts bases;
  for (const unsigned row : seq(part_count(shape)))
    bases.push_back(base(value, row));
  return bases;
}

bool GangBuilder::is_full(const Value* mask) {
  const auto* constant = dyn_cast<Constant>(mask);
  return constant && constant->isAllOnesValue();
}

Value* GangBuilder::bits(Value* mask) {
  const unsigned lanes = cast<FixedVectorType>(mask->getType())->getNumElements();
  return is_full(mask) ? Constant::getAllOnesValue(getIntNTy(lanes))
                       : CreateBitCast(mask, getIntNTy(lanes));
}

Value* GangBuilder::any(Value* mask) {
  return is_full(mask) ? getTrue() : cast<Value>(CreateOrReduce(mask));
}
Value* GangBuilder::all(Value* mask) {
  return is_full(mask) ? getTrue() : cast<Value>(CreateAndReduce(mask));
}

Value* GangBuilder::where(Value* condition) {
  return is_full() ? condition : CreateLogicalAnd(mask_, condition);
}

Value* GangBuilder::splat(Value* scalar) {
  if (fits_lane(scalar->getType()))
    return CreateVectorSplat(width(), scalar);
  return from_members(*this, widen(scalar->getType()),
                      [&](unsigned member) { return splat(get_member(*this, scalar, member)); });
}

Value* GangBuilder::blend(Value* mask, Value* on, Value* off) {
  if (is_full(mask))
    return on;
  if (on->getType()->isVectorTy())
    return CreateSelect(mask, on, off);
  return from_members(*this, on->getType(), [&](unsigned member) {
    return blend(mask, CreateExtractValue(on, member), CreateExtractValue(off, member));
  });
}

Value* GangBuilder::row_of(Value* vector, unsigned row) {
  if (layout().rows == 1)
    return vector;
  return CreateShuffleVector(vector,
                             createSequentialMask(row * layout().columns, layout().columns, 0));
}

Value* GangBuilder::join_rows(ArrayRef<Value*> rows) {
  return rows.size() == 1 ? rows.front() : concatenateVectors(*this, rows);
}

Constant* GangBuilder::steps(Type* type, std::int64_t stride) const {
  SmallVector<Constant*> offsets;
  for (const std::uint64_t column : seq<std::uint64_t>(layout().columns))
    offsets.push_back(ConstantInt::get(type, column * stride, false, /*ImplicitTrunc=*/true));
  return ConstantVector::get(offsets);
}

AllocaInst* GangBuilder::add_variable(Type* type) {
  const Align preferred = entry_.getDataLayout().getPrefTypeAlign(type);
  return new AllocaInst(type, 0, nullptr, std::min(preferred, Align(64)), "", entry_.begin());
}

AllocaInst* GangBuilder::call_buffer(std::size_t bytes, Align alignment) {
  Type* type = ArrayType::get(getInt8Ty(), bytes);
  if (!call_buffer_) {
    call_buffer_ = add_variable(type);
    call_buffer_->setAlignment(alignment);
  }
  HEDDLE_ASSERT(call_buffer_->getAllocatedType() == type);
  return call_buffer_;
}

BasicBlock* GangBuilder::add_block(StringRef name) {
  return BasicBlock::Create(getContext(), name, entry_.getParent());
}

Value* GangBuilder::choose(Value* condition, Arm if_true, Arm if_false, bool is_likely) {
  if (const auto* known = dyn_cast<ConstantInt>(condition))
    return known->isOne() ? if_true() : if_false();
  BasicBlock* yes = add_block("yes");
  BasicBlock* no = add_block("no");
  CreateCondBr(condition, yes, no,
               is_likely ? MDBuilder(getContext()).createBranchWeights(15, 1) : nullptr);
  SetInsertPoint(yes);
  Value* yes_value = if_true();
  yes = GetInsertBlock();
  SetInsertPoint(no);
  Value* no_value = if_false();
  no = GetInsertBlock();

  BasicBlock* join = add_block("chosen");
  for (BasicBlock* arm : {yes, no}) {
    SetInsertPoint(arm);
    CreateBr(join);
  }
  SetInsertPoint(join);
  if (!yes_value || yes_value->getType()->isVoidTy())
    return nullptr;
  PHINode* result = CreatePHI(yes_value->getType(), 2);
  result->addIncoming(yes_value, yes);
  result->addIncoming(no_value, no);
  return result;
}

} // namespace heddle::cpu

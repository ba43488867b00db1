#include "frontend/array/accumulator.h"

#include "frontend/array/operations.h"
#include "protocol/dim3.h"

namespace heddle::fusion {

using namespace llvm;

// If nothing beats the identity, every value equals it, so the first position is the answer.
Accumulator::Accumulator(IRBuilderBase& builder, Operation operation, Dtype type)
    : builder_(builder), operation_(operation),
      value_(builder, identity_of(builder, operation, type)),
      position_(builder, {arrays::int64, builder.getInt64(0)}) {}

Value* Accumulator::beats(Number challenger, Number holder) const {
  const auto test = [&](Operation comparison, Number left, Number right) {
    return emit_operation(builder_, comparison, arrays::bool_, {left, right}).real;
  };
  Value* is_no_better = operation_ == Operation::ArgMin
                            ? test(Operation::LessEqual, holder, challenger)
                            : test(Operation::LessEqual, challenger, holder);
  return builder_.CreateAnd(builder_.CreateNot(is_no_better),
                            test(Operation::Equal, holder, holder));
}

void Accumulator::replace_if(Value* condition, Number value, Number position) {
  const Numbers numbers(builder_);
  value_.set(numbers.select(condition, value, value_.get()));
  position_.set(numbers.select(condition, position, position_.get()));
}

void Accumulator::add(Number value, Number position) {
  if (gives_position(operation_))
    replace_if(beats(value, value_.get()), value, position);
  else
    value_.set(emit_operation(builder_, operation_, value.type, {value, value_.get()}));
}

void Accumulator::share_across(Value* lane) {
  const Numbers numbers(builder_);
  for (unsigned distance = warp_size / 2; distance > 0; distance /= 2) {
    Value* partner = builder_.CreateXor(lane, distance);
    const Number value = numbers.shuffle(value_.get(), partner);
    if (!gives_position(operation_)) {
      add(value, {});
      continue;
    }
    const Number position = numbers.shuffle(position_.get(), partner);
    Value* is_earlier = builder_.CreateICmpSLT(position.real, position_.get().real);
    Value* holds = builder_.CreateNot(beats(value_.get(), value));
    replace_if(builder_.CreateSelect(is_earlier, holds, beats(value, value_.get())), value,
               position);
  }
}

Number Accumulator::result() const {
  return gives_position(operation_) ? position_.get() : value_.get();
}

Number scan_across(IRBuilderBase& builder, Operation operation, Number value, Value* lane) {
  const Numbers numbers(builder);
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    Value* source =
        builder.CreateAnd(builder.CreateSub(lane, builder.getInt32(distance)), warp_size - 1);
    const Number total =
        emit_operation(builder, operation, value.type, {numbers.shuffle(value, source), value});
    value = numbers.select(builder.CreateICmpUGE(lane, builder.getInt32(distance)), total, value);
  }
  return value;
}

} // namespace heddle::fusion

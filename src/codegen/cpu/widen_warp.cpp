// A gang that is a warp runs in lock-step, so its operations are shuffles and mask arithmetic.
#include "codegen/cpu/widen.h"

#include "ir/dialect.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace heddle::cpu {

using namespace llvm;
using ir::Op;

namespace {

Parts split_into_registers(GangBuilder& gang, Value* vector, unsigned lanes) {
  Parts registers;
  for (unsigned first = 0; first < warp_size; first += lanes)
    registers.push_back(gang.CreateShuffleVector(vector, createSequentialMask(first, lanes, 0)));
  return registers;
}

/// Lane i gets values[sources[i]]. LLVM turns each form into a fixed shuffle if it can work the
/// sources out.
Value* permute(GangBuilder& gang, Value* values, Value* sources) {
  const host::Target& target = gang.kernel().target();
  if (target.vector_unit() == host::VectorUnit::Generic128) {
    Value* result = PoisonValue::get(values->getType());
    for (const unsigned lane : seq(warp_size))
      result = gang.CreateInsertElement(
          result, gang.CreateExtractElement(values, gang.CreateExtractElement(sources, lane)),
          lane);
    return result;
  }

  const unsigned lanes = target.float_lanes();
  const Parts tables = split_into_registers(gang, values, lanes);
  Parts results;
  for (Value* indices : split_into_registers(gang, sources, lanes)) {
    if (target.vector_unit() == host::VectorUnit::Avx512) {
      results.push_back(gang.CreateIntrinsic(Intrinsic::x86_avx512_vpermi2var_d_512, {},
                                             {tables[0], indices, tables[1]}));
      continue;
    }
    Value* result = nullptr;
    for (const auto [number, table] : enumerate(tables)) {
      Value* picked = gang.CreateIntrinsic(Intrinsic::x86_avx2_permd, {}, {table, indices});
      Value* is_earlier =
          gang.CreateICmpSLT(indices, ConstantInt::get(indices->getType(), number * lanes));
      result = result ? gang.CreateSelect(is_earlier, result, picked) : picked;
    }
    results.push_back(result);
  }
  return concatenateVectors(gang, results);
}

/// `scalar`, in the form that the shape of `call` asks for.
Value* as_result(GangBuilder& gang, const CallInst& call, Value* scalar) {
  return gang.shapes().of(call).is_varying() ? gang.splat(scalar) : scalar;
}

Value* widen_shuffle(GangBuilder& gang, CallInst& call) {
  Value& value = *call.getArgOperand(1);
  Value& source = *call.getArgOperand(2);
  if (gang.shapes().of(value).is_uniform())
    return as_result(gang, call, gang.base(value));
  // Reading a lane that is off gives an unspecified value, but not poison.
  Value* values = gang.CreateFreeze(gang.vector(value));
  if (gang.shapes().of(source).is_uniform())
    return as_result(gang, call, gang.CreateExtractElement(values, gang.base(source)));
  gang.kernel().remark(call, "this shuffle is a vector permutation");
  return permute(gang, values, gang.vector(source));
}

Value* widen_ballot(GangBuilder& gang, CallInst& call) {
  Value& predicate = *call.getArgOperand(1);
  Value* holds = gang.CreateIsNotNull(gang.vector(predicate));
  Value* votes = gang.bits(marker_of(predicate) == Marker::Collect ? holds : gang.where(holds));
  const Parts members = gang.parts(*call.getArgOperand(0), gang.shapes().of(call));
  return gang.CreateAnd(as_result(gang, call, votes), members.front());
}

} // namespace

Value* widen_warp_operation(GangBuilder& gang, CallInst& call) {
  HEDDLE_ASSERT(gang.width() == warp_size);
  const std::optional<Op> op = ir::op_of(call);
  if (op == Op::ShuffleIndex)
    return widen_shuffle(gang, call);
  if (op == Op::Ballot)
    return widen_ballot(gang, call);
  return op == Op::ActiveMask ? gang.bits(gang.mask()) : nullptr;
}

} // namespace heddle::cpu

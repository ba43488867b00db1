#include "frontend/array/numbers.h"

#include "ir/dialect.h"
#include "ir/rewrite.h"
#include "protocol/dim3.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace heddle::fusion {

using namespace llvm;
using namespace arrays;

namespace {

bool is_narrow_float(Dtype type) { return type == float16 || type == bfloat16; }

Align alignment_of(Dtype type) { return Align(itemsize(real_type(type))); }

} // namespace

Type* Numbers::part_type(Dtype type) const {
  if (is_floating(type))
    return real_type(type) == float64 ? builder_.getDoubleTy() : builder_.getFloatTy();
  return builder_.getIntNTy(type == bool_ ? 1 : 8 * itemsize(type));
}

Type* Numbers::memory_type(Dtype type) const {
  if (is_complex(type))
    return ArrayType::get(part_type(type), 2);
  return itemsize(type) <= 2 ? builder_.getIntNTy(8 * itemsize(type)) : part_type(type);
}

Value* Numbers::decode(Dtype type, Value* stored) const {
  if (type == bool_)
    return builder_.CreateIsNotNull(stored);
  if (!is_narrow_float(type))
    return stored;
  Value* word = builder_.CreateZExt(stored, builder_.getInt32Ty());
  return type == float16
             ? ir::call_by_name(builder_, "__heddle_half_to_float", builder_.getFloatTy(), word)
             : builder_.CreateBitCast(builder_.CreateShl(word, 16), part_type(type));
}

Value* Numbers::encode(Dtype type, Value* part) const {
  Type* word = builder_.getInt32Ty();
  if (type == float16)
    part = ir::call_by_name(builder_, "__heddle_half_from_float", word, part);
  else if (type == bfloat16)
    part = ir::call_by_name(builder_, "__heddle_rounded_bfloat16", word,
                            {builder_.getInt32(0), part}); // To nearest.
  else if (type != bool_)
    return part;
  return builder_.CreateZExtOrTrunc(part, memory_type(type));
}

Number Numbers::load(Dtype type, Value* address) const {
  Type* stored = memory_type(real_type(type));
  const auto part_at = [&](unsigned part) {
    return decode(type, builder_.CreateAlignedLoad(
                            stored, builder_.CreateConstInBoundsGEP1_32(stored, address, part),
                            alignment_of(type)));
  };
  return {type, part_at(0), is_complex(type) ? part_at(1) : nullptr};
}

void Numbers::store(Number number, Value* address) const {
  builder_.CreateAlignedStore(encode(number.type, number.real), address, alignment_of(number.type));
  if (number.imaginary)
    builder_.CreateAlignedStore(
        number.imaginary, builder_.CreateConstInBoundsGEP1_32(part_type(number.type), address, 1),
        alignment_of(number.type));
}

Number Numbers::from_bits(Dtype type, Value* real, Value* imaginary) const {
  const Dtype part = real_type(type);
  const auto part_from = [&](Value* bits) {
    bits = builder_.CreateTrunc(bits, builder_.getIntNTy(8 * itemsize(part)));
    return decode(part, builder_.CreateBitCast(bits, memory_type(part)));
  };
  return {type, part_from(real), imaginary ? part_from(imaginary) : nullptr};
}

Value* Numbers::bits_of(Number number) const {
  return builder_.CreateBitCast(encode(number.type, number.real),
                                builder_.getIntNTy(8 * itemsize(number.type)));
}

Number Numbers::round(Number number) const {
  if (is_narrow_float(number.type))
    number.real = decode(number.type, encode(number.type, number.real));
  return number;
}

Value* Numbers::convert_part(Value* part, Dtype from, Dtype to) const {
  Type* type = part_type(to);
  if (to == bool_)
    return is_floating(from) ? builder_.CreateFCmpUNE(part, ConstantFP::getZero(part->getType()))
                             : builder_.CreateIsNotNull(part);
  if (!is_floating(to) && !is_floating(from))
    return builder_.CreateIntCast(part, type, is_signed_integer(from));
  if (!is_floating(to))
    return builder_.CreateIntrinsic(
        type, is_signed_integer(to) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, part);
  if (!is_floating(from))
    return is_signed_integer(from) ? builder_.CreateSIToFP(part, type)
                                   : builder_.CreateUIToFP(part, type);
  if (part->getType()->isDoubleTy() && is_narrow_float(to)) // So as to round only once.
    return ir::call_by_name(builder_, "__heddle_odd_from_double", type, part);
  return builder_.CreateFPCast(part, type);
}

Number Numbers::convert(Number number, Dtype type) const {
  Value* real = convert_part(number.real, number.type, type);
  if (!number.imaginary)
    return round({type, real, is_complex(type) ? ConstantFP::getZero(real->getType()) : nullptr});
  Value* imaginary = convert_part(number.imaginary, number.type, type);
  return type == bool_ ? Number{type, builder_.CreateOr(real, imaginary)}
                       : Number{type, real, imaginary};
}

Number Numbers::select(Value* condition, Number yes, Number no) const {
  return {yes.type, builder_.CreateSelect(condition, yes.real, no.real),
          yes.imaginary ? builder_.CreateSelect(condition, yes.imaginary, no.imaginary) : nullptr};
}

Value* Numbers::shuffle_part(Value* part, Value* lane) const {
  Type* whole = builder_.getIntNTy(part->getType()->getPrimitiveSizeInBits());
  Value* bits = builder_.CreateBitCast(part, whole);
  const auto move = [&](Value* word) {
    return builder_.CreateZExtOrTrunc(
        ir::emit(builder_, ir::Op::ShuffleIndex,
                 {builder_.getInt32(~0U), builder_.CreateZExtOrTrunc(word, builder_.getInt32Ty()),
                  lane, builder_.getInt32(warp_size)}),
        whole);
  };
  Value* moved = move(bits);
  if (whole->isIntegerTy(64))
    moved = builder_.CreateOr(moved, builder_.CreateShl(move(builder_.CreateLShr(bits, 32)), 32));
  return builder_.CreateBitCast(moved, part->getType());
}

Number Numbers::shuffle(Number number, Value* lane) const {
  return {number.type, shuffle_part(number.real, lane),
          number.imaginary ? shuffle_part(number.imaginary, lane) : nullptr};
}

} // namespace heddle::fusion

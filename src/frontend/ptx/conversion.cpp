// Moves and conversions between registers.
#include "frontend/ptx/families.h"
#include "frontend/ptx/reals.h"

namespace heddle::ptx {
namespace conversion_lowerings {

void move(Emitter& ptx) {
  const auto is_vector = [&](unsigned index) {
    return ptx.operand(index).kind == Operand::Kind::Vector;
  };
  if (!is_vector(0) && !is_vector(1)) {
    ptx.write(ptx.read(1));
    return;
  }
  const std::vector<Operand>& parts = ptx.operand(is_vector(0) ? 0 : 1).parts;
  const Type part = b32.with_bits(ptx.type().bits() / parts.size());
  if (!ptx.require(ptx.type().kind == Type::Kind::Bits && part.bits() >= 8 &&
                   llvm::isPowerOf2_64(parts.size())))
    return;
  if (is_vector(1)) {
    ptx.write(ptx.pack(
        llvm::map_to_vector(parts, [&](const Operand& each) { return ptx.read(each, part); })));
    return;
  }
  Value* whole = ptx.read(1);
  for (const auto [index, each] : llvm::enumerate(parts))
    ptx.write(each, ptx.field(whole, index, part.bits()));
}

Value* between_integers(Emitter& ptx, Value* value, Type to, Type from) {
  if (ptx.take("sat")) {
    // What is too large for any signed type is first brought within the widest.
    if (!from.is_signed() && from.bits() == 64 && (to.is_signed() || to.bits() < 64))
      value = ptx.min(value, ptx.getInt64(INT64_MAX));
    value = ptx.CreateIntCast(value, ptx.getInt64Ty(), from.is_signed());
    if (to.bits() < 64)
      value = ptx.saturate(value, to);
    else if (from.is_signed() && !to.is_signed())
      value = ptx.max(value, ptx.getInt64(0), true);
  }
  return ptx.CreateIntCast(value, ptx.in_llvm(to), from.is_signed());
}

Value* round_to_whole(Emitter& ptx, Value* real) {
  const auto function = ptx.choose<llvm::Intrinsic::ID>({{"rni", llvm::Intrinsic::roundeven},
                                                         {"rzi", llvm::Intrinsic::trunc},
                                                         {"rmi", llvm::Intrinsic::floor},
                                                         {"rpi", llvm::Intrinsic::ceil}});
  return function ? ptx.CreateUnaryIntrinsic(*function, real) : real;
}

Value* real_to_integer(Emitter& ptx, Value* real, Type to, Type from) {
  ptx.take("sat");
  const Type held = to.with_bits(std::max(to.bits(), 32U));
  Value* value = ptx.CreateIntrinsic(
      ptx.in_llvm(held), to.is_signed() ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat,
      round_to_whole(ptx, real));
  if (to != held)
    value = to.is_signed() ? ptx.saturate(value, to)
                           : ptx.min(value, ptx.getInt32(llvm::maxUIntN(to.bits())));
  value = ptx.CreateTrunc(value, ptx.in_llvm(to));
  if (from != f64 && to.bits() != 64)
    return value;
  return ptx.CreateSelect(ptx.CreateFCmpUNO(real, real),
                          ptx.getInt(llvm::APInt::getSignMask(to.bits())), value);
}

/// From an integer or a real, to a float or a double. For a 16-bit type it rounds to odd, so that
/// rounding again is as good as rounding once.
Value* to_wide_real(Emitter& ptx, Value* value, Type to, Type from, Rounding rounding) {
  llvm::Type* type = to == f64 ? ptx.getDoubleTy() : ptx.getFloatTy();
  const bool is_exact =
      from.is_real() ? from != f64 || to == f64 : from.bits() <= (to == f64 ? 32 : 16);
  if (is_exact || (rounding == Rounding::Nearest && !to.is_narrow_real()))
    return ptx.CreateCast(
        llvm::CastInst::getCastOpcode(value, from.is_signed(), type, /*DstIsSigned=*/true), value,
        type);

  const StringRef source = from.is_real() ? "double" : from.is_signed() ? "signed" : "unsigned";
  if (!from.is_real())
    value = ptx.CreateIntCast(value, ptx.getInt64Ty(), from.is_signed());
  if (to.is_narrow_real())
    return ptx.library("odd_from_" + source, type, value);
  return ptx.library("rounded_from_" + source + (to == f32 ? "f" : ""), type,
                     {ptx.getInt32(llvm::to_underlying(rounding)), value});
}

/// To the nearest number with ten bits of fraction, away from zero at a tie.
void convert_to_tf32(Emitter& ptx) {
  Value* real = ptx.read(1, f32);
  Value* bits = ptx.reinterpret(real, ptx.getInt32Ty());
  Value* rounded = ptx.CreateAnd(ptx.CreateAdd(bits, ptx.getInt32(0x1000)), 0xffff'e000);
  ptx.require(ptx.take("rna"));
  ptx.write(ptx.CreateSelect(ptx.CreateFCmpUNO(real, real), ptx.getInt32(0x7fff'e000), rounded));
}

void convert(Emitter& ptx) {
  if (ptx.take("tf32")) {
    convert_to_tf32(ptx);
    return;
  }
  const Type to = ptx.type(0);
  const Type from = ptx.type(1);
  if (!ptx.require(from.elements == 1))
    return;
  if (!to.is_real() && !from.is_real()) {
    ptx.write(between_integers(ptx, ptx.read(1, from), to, from), to.is_signed());
    return;
  }

  const bool flushes = ptx.take("ftz");
  const auto source = [&](unsigned index) {
    Value* value = widen_real(ptx, ptx.read(index, from), from);
    return flushes && from == f32 ? flush_subnormal(ptx, value, from) : value;
  };
  if (!to.is_real()) {
    ptx.write(real_to_integer(ptx, source(1), to, from), to.is_signed());
    return;
  }
  const Rounding rounding = take_rounding(ptx).value_or(Rounding::Nearest);
  const StringRef limit = ptx.take_any({"sat", "relu"});
  llvm::SmallVector<Value*, 2> results;
  // The first source goes to the upper half of a pair.
  for (unsigned index = to.elements; index > 0; --index) {
    Value* value = from.is_real() ? round_to_whole(ptx, source(index)) : source(index);
    value = to_wide_real(ptx, value, to, from, rounding);
    if (flushes && to == f32)
      value = flush_subnormal(ptx, value, to);
    results.push_back(narrow_real(ptx, limit_real(ptx, value, limit), to, rounding));
  }
  ptx.write(ptx.pack(results));
}

constexpr Lowering all[] = {
    {"mov", move},
    {"cvt", convert},
};

} // namespace conversion_lowerings

Family conversion_family() { return conversion_lowerings::all; }

} // namespace heddle::ptx

#include "frontend/ptx/instructions/reals.h"

namespace heddle::ptx {

std::optional<Rounding> take_rounding(Emitter& ptx) {
  using enum Rounding;
  return ptx.choose<Rounding>({{"rn", Nearest}, {"rz", Zero}, {"rp", Up}, {"rm", Down}});
}

Value* widen_real(Emitter& ptx, Value* element, Type type) {
  if (!type.is_narrow_real())
    return element;
  if (type.kind == Type::Kind::Float)
    return ptx.library("half_to_float", ptx.getFloatTy(),
                       ptx.CreateZExt(element, ptx.getInt32Ty()));
  return ptx.CreateBitCast(ptx.pack({ptx.getInt16(0), element}), ptx.getFloatTy());
}

Value* narrow_real(Emitter& ptx, Value* real, Type type, Rounding rounding) {
  if (!type.is_narrow_real())
    return real;
  const bool is_half = type.kind == Type::Kind::Float;
  Value* bits = is_half && rounding == Rounding::Nearest
                    ? ptx.library("half_from_float", ptx.getInt32Ty(), real)
                    : ptx.library(is_half ? "rounded_half" : "rounded_bfloat16", ptx.getInt32Ty(),
                                  {ptx.getInt32(llvm::to_underlying(rounding)), real});
  return ptx.CreateTrunc(bits, ptx.getInt16Ty());
}

Value* flush_subnormal(Emitter& ptx, Value* real, Type type) {
  const bool is_half = type.kind == Type::Kind::Float && type.element_bits == 16;
  const double least_wide = type == f64 ? 0x1p-1022 : 0x1p-126;
  Value* least = llvm::ConstantFP::get(real->getType(), is_half ? 0x1p-14 : least_wide);
  Value* zero = ptx.CreateCopySign(llvm::ConstantFP::getZero(real->getType()), real);
  Value* size = ptx.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, real);
  return ptx.CreateSelect(ptx.CreateFCmpOLT(size, least), zero, real);
}

Value* limit_real(Emitter& ptx, Value* real, StringRef limit) {
  Value* zero = llvm::ConstantFP::getZero(real->getType());
  Value* one = llvm::ConstantFP::get(real->getType(), 1);
  if (limit == "relu")
    return ptx.CreateSelect(ptx.CreateFCmpOLE(real, zero), zero, real);
  if (limit == "sat")
    return ptx.CreateSelect(ptx.CreateFCmpOGT(real, zero), ptx.CreateMinNum(real, one), zero);
  return real;
}

} // namespace heddle::ptx

#include "frontend/ptx/type.h"

namespace heddle::ptx {

std::optional<Type> Type::parse(llvm::StringRef name) {
  if (name == "pred")
    return pred;
  Type type;
  if (name.consume_back("x2"))
    type.elements = 2;
  if (name.consume_front("bf"))
    type.kind = Kind::BrainFloat;
  else if (name.consume_front("f"))
    type.kind = Kind::Float;
  else if (name.consume_front("u"))
    type.kind = Kind::Unsigned;
  else if (name.consume_front("s"))
    type.kind = Kind::Signed;
  else if (!name.consume_front("b"))
    return std::nullopt;

  if (name.getAsInteger(10, type.element_bits) || !llvm::isPowerOf2_32(type.element_bits))
    return std::nullopt;
  const bool only_narrow = type.elements == 2 || type.kind == Kind::BrainFloat;
  const unsigned most = only_narrow ? 16 : type.kind == Kind::Bits ? 128 : 64;
  if (type.element_bits < (type.is_real() ? 16 : 8) || type.element_bits > most ||
      (type.elements == 2 && !type.is_real()))
    return std::nullopt;
  return type;
}

llvm::Type* Type::in_llvm(llvm::LLVMContext& context) const {
  if (*this == f32)
    return llvm::Type::getFloatTy(context);
  if (*this == f64)
    return llvm::Type::getDoubleTy(context);
  return llvm::Type::getIntNTy(context, bits());
}

} // namespace heddle::ptx

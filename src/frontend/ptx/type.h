#pragma once

#include <llvm/IR/DerivedTypes.h>

#include <optional>

namespace heddle::ptx {

/// The type in an instruction's name. It says how to read a register, which itself is only bits.
struct Type {
  enum class Kind : std::uint8_t { Bits, Unsigned, Signed, Float, BrainFloat, Predicate };

  Kind kind = Kind::Bits;
  unsigned element_bits = 32;
  unsigned elements = 1; ///< 2 for f16x2 and its like.

  /// From a name without its dot.
  static std::optional<Type> parse(llvm::StringRef name);

  unsigned bits() const { return element_bits * elements; }
  bool is_signed() const { return kind == Kind::Signed; }
  bool is_real() const { return kind == Kind::Float || kind == Kind::BrainFloat; }
  bool is_narrow_real() const { return is_real() && element_bits == 16; }
  Type with_bits(unsigned width) const { return {kind, width}; }

  /// float or double for those, and otherwise an integer.
  llvm::Type* in_llvm(llvm::LLVMContext& context) const;

  bool operator==(const Type&) const = default;
};

inline constexpr Type b16{Type::Kind::Bits, 16};
inline constexpr Type b32{Type::Kind::Bits, 32};
inline constexpr Type b64{Type::Kind::Bits, 64};
inline constexpr Type f16{Type::Kind::Float, 16};
inline constexpr Type f16x2{Type::Kind::Float, 16, 2};
inline constexpr Type f32{Type::Kind::Float, 32};
inline constexpr Type f64{Type::Kind::Float, 64};
inline constexpr Type pred{Type::Kind::Predicate, 1};

} // namespace heddle::ptx

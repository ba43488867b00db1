// The elements of arrays, as values of kernel IR.
#pragma once

#include "protocol/fusion.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::fusion {

/// A bool is an i1, and either 16-bit float is a float that has been rounded to it.
struct Number {
  Dtype type = arrays::bool_;
  llvm::Value* real = nullptr;
  llvm::Value* imaginary = nullptr; ///< Only if it is complex.
};

/// Moves and converts numbers.
class Numbers {
public:
  explicit Numbers(llvm::IRBuilderBase& builder) : builder_(builder) {}

  /// That of a real number in a register, or of either part of a complex one.
  llvm::Type* part_type(Dtype type) const;
  llvm::Type* memory_type(Dtype type) const;

  Number load(Dtype type, llvm::Value* address) const;
  void store(Number number, llvm::Value* address) const;

  /// From the low bits of an integer for each part.
  Number from_bits(Dtype type, llvm::Value* real, llvm::Value* imaginary = nullptr) const;
  /// `number` is not complex.
  llvm::Value* bits_of(Number number) const;

  Number convert(Number number, Dtype type) const;
  /// Gives a result that was computed in float the precision of its type.
  Number round(Number number) const;
  Number select(llvm::Value* condition, Number yes, Number no) const;
  /// The number that another lane of a whole warp has.
  Number shuffle(Number number, llvm::Value* lane) const;

private:
  llvm::Value* decode(Dtype type, llvm::Value* stored) const;
  llvm::Value* encode(Dtype type, llvm::Value* part) const;
  llvm::Value* convert_part(llvm::Value* part, Dtype from, Dtype to) const;
  llvm::Value* shuffle_part(llvm::Value* part, llvm::Value* lane) const;

  llvm::IRBuilderBase& builder_;
};

} // namespace heddle::fusion

// The shape of an instruction's result, given those of its operands.
#pragma once

#include "codegen/cpu/gang.h"
#include "codegen/cpu/shape.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace heddle::cpu {

class ShapeRules {
public:
  using Lookup = llvm::function_ref<Shape(const llvm::Value&)>;

  /// `compact` is as in Specialisation.
  ShapeRules(unsigned columns, bool compact, Lookup shape_of)
      : columns_(columns), compact_(compact), shape_of_(shape_of) {}

  /// For an instruction that is a pure function of its operands. If the result is not varying, its
  /// base is the same instruction applied to the operands' bases, with three exceptions: a disjoint
  /// `or` adds; an extension that is not `is_confined` extends the sign; and so does an extension
  /// that only its getelementptr can see through.
  Shape apply(const llvm::Instruction& instruction) const;

  /// Whether the lanes' offsets fit below the base's lowest set bit, so that adding them never
  /// carries: as with blockIdx.x * 256 + threadIdx.x.
  bool is_confined(Shape shape) const;

private:
  std::uint64_t span(Shape shape) const;
  unsigned offset_bits(Shape shape) const;

  std::optional<Shape> linear(const llvm::Instruction& instruction) const;
  std::optional<Shape> confined(const llvm::Instruction& instruction) const;
  Shape comparison(const llvm::ICmpInst& comparison) const;
  Shape extension(const llvm::CastInst& extension) const;
  Shape address(const llvm::GetElementPtrInst& address) const;
  Shape index(const llvm::GetElementPtrInst& address, const llvm::Value& index) const;

  unsigned columns_;
  bool compact_;
  Lookup shape_of_;
};

/// Whether `address` stays so near an object that the object's size bounds its index. LLVM drops
/// `inbounds` when it splits a[i + 1] into two steps, so small steps to an access count as well.
bool is_near_object(const llvm::GetElementPtrInst& address);

} // namespace heddle::cpu

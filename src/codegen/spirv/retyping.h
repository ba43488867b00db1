#pragma once

#include "codegen/common/kernel.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::spirv {

/// Replaces each value of some family of types by one or more pieces of plainer types. This class
/// does what is alike for all families: phis, selects, and the order of work.
class Retyping {
public:
  explicit Retyping(codegen::Kernel& kernel)
      : kernel_(kernel), data_(kernel.module().getDataLayout()),
        builder_(kernel.module().getContext()) {}
  virtual ~Retyping() = default;

  /// Refuses an instruction that cannot be rewritten.
  Status run();

protected:
  using Pieces = llvm::SmallVector<llvm::Value*, 2>;

  /// Empty if the type stays.
  virtual llvm::SmallVector<llvm::Type*, 2> piece_types(llvm::Type* type) const = 0;
  /// The pieces of a constant or a parameter.
  virtual Pieces split_input(llvm::Value& input) = 0;
  /// Does the work of an instruction whose result or operand is of the family. A result that is not
  /// is one piece, and no result is none.
  virtual std::optional<Pieces> rewrite(llvm::Instruction& instruction) = 0;

  /// A value that is not of the family is its own one piece.
  Pieces pieces(llvm::Value* value);
  Pieces operand(const llvm::Instruction& instruction, unsigned index) {
    return pieces(instruction.getOperand(index));
  }
  /// A load or store like `whole` of the piece that lies `offset` bytes into it.
  llvm::Value* load_piece(llvm::LoadInst& whole, llvm::Type* type, std::uint64_t offset);
  void store_piece(llvm::StoreInst& whole, llvm::Value* piece, std::uint64_t offset);

  codegen::Kernel& kernel_;
  const llvm::DataLayout& data_;
  llvm::IRBuilder<> builder_;

private:
  bool is_retyped(const llvm::Value* value) const { return !piece_types(value->getType()).empty(); }
  std::optional<Pieces> rewrite_any(llvm::Instruction& instruction);
  llvm::Value* address_within(llvm::Value* start, std::uint64_t offset);

  llvm::DenseMap<llvm::Value*, Pieces> pieces_;
};

/// How to speak of an instruction that a device cannot do.
std::string describe_operation(const llvm::Instruction& instruction);

/// Leaves no struct, array or vector as a value.
///
/// Needs: arithmetic on vectors already done by element; no call that gives a struct.
Status split_aggregates(codegen::Kernel& kernel);

/// Leaves no value of type half.
///
/// Needs: no arithmetic on one, and none within an aggregate.
Status hold_halves_as_bits(codegen::Kernel& kernel);

/// Leaves only integers of 1, 8, 16, 32 or 64 bits.
///
/// Needs: no intrinsic on any other.
Status legalise_integers(codegen::Kernel& kernel);

} // namespace heddle::spirv

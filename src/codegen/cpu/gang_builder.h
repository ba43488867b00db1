#pragma once

#include "codegen/cpu/shapes.h"
#include "codegen/host/kernel.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::cpu {

/// A value of the scalar code, as a gang holds it: one vector if it varies, a base for each row if
/// its level is Row, and otherwise one base. A varying aggregate is a struct of its members.
using Parts = llvm::SmallVector<llvm::Value*, 4>;

/// Emits the code of one gang. It knows what each scalar value has become, and which lanes are on.
///
/// Code is only ever reached with at least one lane on, so uniform work needs no guard. Lanes that
/// are off may hold poison.
class GangBuilder : public llvm::IRBuilder<> {
public:
  GangBuilder(host::Kernel& kernel, const Shapes& shapes, llvm::BasicBlock& entry);

  host::Kernel& kernel() const { return kernel_; }
  const Shapes& shapes() const { return shapes_; }
  const GangLayout& layout() const { return shapes_.layout(); }
  unsigned width() const { return layout().width(); }

  // Types.

  llvm::Type* widen(llvm::Type* type) const;
  llvm::VectorType* mask_type() const;
  unsigned part_count(Shape shape) const { return shape.level == Level::Row ? layout().rows : 1; }
  llvm::Type* part_type(llvm::Type* type, Shape shape) const;

  // Values of the scalar code.

  void define(const llvm::Value& value, Parts parts) { parts_[&value] = std::move(parts); }
  llvm::Value* base(llvm::Value& value, unsigned row = 0) const;
  llvm::Value* vector(llvm::Value& value);
  /// What the first lane that is on holds, of an integer with a stride.
  llvm::Value* first_lane_of(llvm::Value& value);
  /// `value` in the form of a shape that is no more uniform than its own.
  Parts parts(llvm::Value& value, Shape shape);

  // Masks.

  llvm::Value* mask() const { return mask_; }
  void set_mask(llvm::Value* mask) { mask_ = mask; }
  bool is_full() const { return is_full(mask_); }
  static bool is_full(const llvm::Value* mask);
  llvm::Value* bits(llvm::Value* mask);
  llvm::Value* any(llvm::Value* mask);
  llvm::Value* all(llvm::Value* mask);
  /// The lanes that are on and where `condition` holds.
  llvm::Value* where(llvm::Value* condition);

  // Vectors.

  llvm::Value* splat(llvm::Value* scalar);
  llvm::Value* blend(llvm::Value* mask, llvm::Value* on, llvm::Value* off);
  llvm::Value* row_of(llvm::Value* vector, unsigned row);
  llvm::Value* join_rows(llvm::ArrayRef<llvm::Value*> rows);
  /// `stride` times each column's number, for one row.
  llvm::Constant* steps(llvm::Type* type, std::int64_t stride) const;

  // Control.

  llvm::AllocaInst* add_variable(llvm::Type* type);
  /// One buffer for all callers, who keep nothing in it.
  llvm::AllocaInst* call_buffer(std::size_t bytes, llvm::Align alignment);
  llvm::BasicBlock* add_block(llvm::StringRef name);

  using Arm = llvm::function_ref<llvm::Value*()>;
  /// Branches to one arm or the other, and gives the value of the one that ran, if they have
  /// values.
  llvm::Value* choose(llvm::Value* condition, Arm if_true, Arm if_false, bool is_likely = false);

  /// Runs `body` for each lane that is on, in order, with that lane's value of each of `operands`.
  /// Gives the varying value made of its results, or null if `result` is void. A body that
  /// `is_short` is unrolled.
  llvm::Value* for_each_lane(llvm::ArrayRef<llvm::Value*> operands, llvm::Type* result,
                             llvm::function_ref<llvm::Value*(llvm::ArrayRef<llvm::Value*>)> body,
                             bool is_short = false);

private:
  host::Kernel& kernel_;
  const Shapes& shapes_;
  llvm::BasicBlock& entry_;
  llvm::Value* mask_ = nullptr;
  llvm::AllocaInst* call_buffer_ = nullptr;
  llvm::DenseMap<const llvm::Value*, Parts> parts_;
};

} // namespace heddle::cpu

#pragma once

#include "frontend/array/flow.h"

namespace heddle::fusion {

/// The state of a reduction in one thread.
class Accumulator {
public:
  Accumulator(llvm::IRBuilderBase& builder, Operation operation, Dtype type);

  /// Only ArgMin and ArgMax need positions, which must rise. They find the first NaN, or else the
  /// first of the best values.
  void add(Number value, Number position);
  /// Gives each lane of a whole warp the result of them all.
  void share_across(llvm::Value* lane);
  Number result() const;

private:
  llvm::Value* beats(Number challenger, Number holder) const;
  void replace_if(llvm::Value* condition, Number value, Number position);

  llvm::IRBuilderBase& builder_;
  Operation operation_;
  Local value_;
  Local position_;
};

/// Combines each lane's value with those of the lanes below it.
Number scan_across(llvm::IRBuilderBase& builder, Operation operation, Number value,
                   llvm::Value* lane);

} // namespace heddle::fusion

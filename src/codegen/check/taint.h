// A value that was never written does no harm while it is only copied, as padding and the unused
// parts of tiles are. So each value has a Taint beside it, which is reported when it decides a
// branch or an address, or leaves the kernel as a result.
#pragma once

#include "codegen/check/origins.h"
#include "codegen/check/prober.h"

namespace heddle::check {

/// Fills each local variable, where it is declared, from a source that stands for "unwritten", and
/// marks the stores that are assignments in the source. Promotion to registers keeps both.
void mark_unwritten_variables(llvm::Function& function, Prober& prober);

bool is_unwritten_source(const llvm::Value& base);
bool is_assignment(const llvm::Instruction& store);

/// The taints of one function's values. A value that is partly written counts as written.
class Taints {
public:
  Taints(llvm::Function& function, Origins& origins, Prober& prober);

  /// Instructions come in reverse post-order.
  void follow(llvm::Instruction& instruction);
  void finish();

  llvm::Value* of(llvm::Value* value) const;
  void set(llvm::Value& value, llvm::Value* taint);

private:
  /// The taint of each element of a local array.
  struct Twin {
    llvm::AllocaInst* taints;
    std::uint32_t element_bytes;
    std::uint64_t elements;
  };

  void add_twins(llvm::Function& function);
  void follow_access(llvm::Instruction& instruction, const Access& access);
  void report_use(llvm::Value* value, llvm::Instruction& user, Site::Kind kind);
  llvm::Value* of_result(llvm::Instruction& instruction) const;

  Origins& origins_;
  Prober& prober_;
  llvm::Constant* sound_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> taints_;
  llvm::DenseMap<const llvm::Value*, Twin> twins_;
  llvm::SmallVector<llvm::PHINode*> phis_;
  llvm::SmallVector<llvm::Instruction*> unwritten_loads_;
};

} // namespace heddle::check

#pragma once

#include "codegen/check/quiet_reads.h"
#include "codegen/check/taint.h"
#include "ir/dialect.h"

#include <llvm/ADT/DenseSet.h>

namespace heddle::check {

/// Tells the runtime of all that threads do to each other: accesses to memory that they share,
/// fences, barriers, warp operations and use of the heap.
class EventProber {
public:
  EventProber(llvm::Function& function, Origins& origins, Taints& taints, Prober& prober);

  void probe(llvm::Instruction& instruction);

private:
  void probe_access(llvm::Instruction& instruction, const Access& access);
  void probe_meeting(llvm::CallInst& call, ir::Op op);

  Origins& origins_;
  Taints& taints_;
  Prober& prober_;
  llvm::DenseSet<const llvm::Instruction*> peeks_;
  QuietReads quiet_reads_;
};

} // namespace heddle::check

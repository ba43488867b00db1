#include "codegen/host/subnormals.h"

#include "codegen/common/arithmetic.h"
#include "ir/dialect.h"
#include "ir/queries.h"

namespace heddle::host {

using namespace llvm;

bool apply_subnormal_flushing(Module& module) {
  const SmallVector<Instruction*> all = ir::collect(module);
  const auto is_flushing = [](const Instruction* instruction) {
    return ir::flushes_subnormals(*instruction->getFunction());
  };
  const auto uses_double = [](const Instruction* instruction) {
    return instruction->getType()->isDoubleTy();
  };
  if (all_of(all, is_flushing) && none_of(all, uses_double))
    return true;
  codegen::flush_subnormal_results(module);
  return false;
}

} // namespace heddle::host

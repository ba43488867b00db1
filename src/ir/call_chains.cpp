#include "ir/call_chains.h"

#include "ir/dialect.h"
#include "ir/queries.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include <deque>

namespace heddle::ir {

using namespace llvm;

CallChains::CallChains(const Module& module) {
  std::deque<const Function*> waiting;
  for (const Function& function : module)
    if (is_kernel(function) && callers_.try_emplace(&function).second)
      waiting.push_back(&function);
  for (; !waiting.empty(); waiting.pop_front())
    for (const Instruction& instruction : instructions(*waiting.front()))
      if (const auto* call = dyn_cast<CallInst>(&instruction))
        if (const Function* callee = call->getCalledFunction();
            callee && callers_.try_emplace(callee, call).second)
          waiting.push_back(callee);
}

const Function* CallChains::kernel_above(const Function& function) const {
  if (const CallInst* call = callers_.lookup(&function))
    return kernel_above(*call->getFunction());
  return is_kernel(function) ? &function : nullptr;
}

std::vector<SourceLocation> CallChains::lines_above(const Instruction& instruction) const {
  std::vector<SourceLocation> lines;
  for (const Instruction* step = &instruction; step; step = callers_.lookup(step->getFunction()))
    if (SourceLocation line = location_of(*step); !line.file.empty() && !is_own_header(line.file))
      lines.push_back(std::move(line));
  if (lines.empty())
    lines.push_back(location_of(instruction));
  return lines;
}

} // namespace heddle::ir

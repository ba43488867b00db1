#include "codegen/common/inlining.h"

#include "ir/dialect.h"
#include "ir/queries.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

using namespace llvm;

namespace heddle::codegen {

void choose_inlining(Module& module) {
  // Past this many instructions, copies of a function would take too long to compile.
  constexpr std::uint64_t largest_copied = 20'000;
  const auto synchronising = ir::functions_reaching(module, ir::is_collective);
  CallGraph graph(module);
  DenseMap<const Function*, std::uint64_t> inlined_size;
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
    for (const CallGraphNode* node : *cycle) {
      Function* function = node->getFunction();
      if (!function || function->isDeclaration())
        continue;
      std::uint64_t size = function->getInstructionCount();
      for (const auto& [call, callee] : *node)
        size += inlined_size.lookup(callee->getFunction());
      const bool is_rare_path = function->hasFnAttribute(Attribute::Cold) &&
                                function->hasFnAttribute(Attribute::NoInline);
      const bool is_too_large =
          size > largest_copied && !function->hasOneUse() && !synchronising.contains(function);
      const bool inlined = !cycle.hasCycle() && !is_rare_path && !is_too_large;
      function->removeFnAttr(Attribute::OptimizeNone);
      function->removeFnAttr(inlined ? Attribute::NoInline : Attribute::AlwaysInline);
      function->addFnAttr(inlined ? Attribute::AlwaysInline : Attribute::NoInline);
      inlined_size[function] = inlined ? size : 0;
    }
  }
}

} // namespace heddle::codegen

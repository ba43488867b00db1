// The order of the checker's stages.
#include "codegen/check/instrument.h"

#include "codegen/check/addresses.h"
#include "codegen/check/arithmetic.h"
#include "codegen/check/events.h"
#include "codegen/check/taint.h"
#include "codegen/common/arithmetic.h"
#include "codegen/common/block_operations.h"
#include "codegen/common/inlining.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

using namespace llvm;

namespace heddle::check {
namespace {

/// Mathematics from the device library, in which there is nothing to check.
bool is_sealed(const Function& function) {
  return function.getName().starts_with("__heddle_") && function.doesNotAccessMemory();
}

/// Lays bare where each pointer comes from, without moving or dropping any access to memory.
void flatten(Module& module) {
  codegen::choose_inlining(module);
  for (Function& function : module) {
    if (is_sealed(function))
      function.removeFnAttr(Attribute::AlwaysInline);
    else if (!function.isDeclaration())
      function.removeFnAttr(Attribute::Memory);
    if (!function.isDeclaration()) {
      function.addFnAttr(Attribute::SanitizeAddress); // No load is then made speculatively.
      function.addFnAttr(Attribute::NullPointerIsValid);
    }
  }
  ir::run_passes(module, "function(lower-expect,lower-constant-intrinsics),"
                         "cgscc(inline<only-mandatory>,function(sroa,early-cse,simplifycfg)),"
                         "globaldce");
  for (Function& function : module)
    function.removeFnAttr(Attribute::SanitizeAddress);
}

void expand_block_operations(Function& function) {
  for (MemIntrinsic* operation : ir::collect<MemIntrinsic>(function))
    codegen::expand_block_operation(*operation);
  const TargetTransformInfo any_target(function.getDataLayout());
  for (MemIntrinsic* operation : ir::collect<MemIntrinsic>(function)) {
    const DebugLoc line = operation->getDebugLoc();
    BasicBlock* first = operation->getParent();
    if (auto* copy = dyn_cast<MemCpyInst>(operation))
      expandMemCpyAsLoop(copy, any_target);
    else if (auto* move = dyn_cast<MemMoveInst>(operation))
      expandMemMoveAsLoop(move, any_target);
    else
      expandMemSetAsLoop(cast<MemSetInst>(operation));
    for (BasicBlock& block :
         make_range(first->getIterator(), operation->getParent()->getIterator()))
      for (Instruction& added : block)
        if (!added.getDebugLoc())
          added.setDebugLoc(line);
    operation->eraseFromParent();
  }
}

void instrument(Function& function, Prober& prober) {
  removeUnreachableBlocks(function);
  Origins origins(function.getDataLayout());
  if (prober.checks().tests_addresses())
    test_block_alignment(function, prober);
  expand_block_operations(function);

  // Each stage looks only at the program's own instructions.
  SmallVector<Instruction*> program;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
    append_range(program, make_pointer_range(*block));

  Taints taints(function, origins, prober);
  EventProber events(function, origins, taints, prober);
  for (Instruction* instruction : program) {
    taints.follow(*instruction);
    if (prober.checks().tests_addresses())
      test_address(*instruction, origins, prober);
    events.probe(*instruction);
  }
  taints.finish();
}

} // namespace

Expected<SiteTable> complete_with_checks(codegen::Kernel& kernel, const ir::DeviceLibrary& library,
                                         CheckSet checks) {
  Module& module = kernel.module();
  Prober prober(checks);
  for (Function* function : to_vector(make_pointer_range(module))) {
    if (checks.has(Check::Undefined))
      test_arithmetic(*function, prober);
    if (checks.has(Check::OutOfBounds))
      test_constant_indices(*function, prober);
    if (checks.has(Check::Uninitialised))
      mark_unwritten_variables(*function, prober);
  }

  HEDDLE_TRY(kernel.complete(library));
  codegen::compute_shuffle_sources(module);
  flatten(module);
  for (Function* function : to_vector(make_pointer_range(module)))
    if (!function->isDeclaration() && !is_sealed(*function))
      instrument(*function, prober);
  SiteTable sites = prober.finish(module);
  ir::run_passes(module, "function(mem2reg,instsimplify,simplifycfg,adce),globaldce");
  kernel.finish_stage("checked");
  return sites;
}

} // namespace heddle::check

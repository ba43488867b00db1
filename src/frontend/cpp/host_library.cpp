#include "frontend/cpp/host_library.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/ADT/StringSwitch.h>

namespace heddle::frontend {

using namespace llvm;
using ir::Op;

namespace {

/// The operation takes the first of the function's arguments, as many as it needs.
std::optional<Op> counterpart_of(StringRef symbol) {
  return StringSwitch<std::optional<Op>>(symbol)
      .Case("__assert_fail", Op::FailAssertion)
      .Cases({"abort", "__cxa_pure_virtual", "_ZSt9terminatev",
              "_ZSt21__glibcxx_assert_failPKciS0_S0_"},
             Op::Trap)
      .Cases({"malloc", "_Znwm", "_Znam"}, Op::Allocate)
      .Cases({"free", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"}, Op::Deallocate)
      .Default(std::nullopt);
}

CallInst* emit_counterpart(IRBuilder<>& builder, Op op, SmallVector<Value*> arguments) {
  arguments.truncate(ir::type_of(op, builder.getContext())->getNumParams());
  return ir::emit(builder, op, arguments);
}

/// For a function whose address is taken, as in a table of virtual functions.
void define_as(Function& function, Op op) {
  function.setAttributes({});
  function.setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  Value* result =
      emit_counterpart(builder, op, to_vector_of<Value*>(make_pointer_range(function.args())));
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
}

} // namespace

void translate_host_library(Module& module) {
  for (Function* function : to_vector(make_pointer_range(module))) {
    const std::optional<Op> op = counterpart_of(function->getName());
    if (!op || !function->isDeclaration())
      continue;
    for (User* user : make_early_inc_range(function->users()))
      if (auto* call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == function) {
        IRBuilder<> builder(call);
        ir::replace(*call, emit_counterpart(builder, *op, to_vector_of<Value*>(call->args())));
      }
    if (!function->use_empty())
      define_as(*function, *op);
  }
}

} // namespace heddle::frontend

#include "codegen/gpu/lowering.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/IR/ReplaceConstant.h>

namespace heddle::gpu {

using namespace llvm;
using ir::Op;

namespace {

/// The condition, file, line and function of a fault that has no condition.
SmallVector<Value*> describe(IRBuilderBase& builder, const SourceLocation& place) {
  return {Constant::getNullValue(builder.getPtrTy()), builder.CreateGlobalString(place.file),
          builder.getInt32(place.line), builder.CreateGlobalString(place.function)};
}

void write_fault(const codegen::Kernel& kernel, IRBuilderBase& builder, FaultKind kind,
                 Value* report_buffer, ArrayRef<Value*> description) {
  SmallVector<Value*> arguments{report_buffer, builder.getInt32(to_underlying(kind)),
                                builder.CreateGlobalString(kernel.location().function)};
  append_range(arguments, description);
  for (const Op position : {Op::BlockIndex, Op::ThreadIndex})
    for (unsigned axis = 0; axis < 3; ++axis)
      arguments.push_back(ir::emit(builder, position, builder.getInt32(axis)));
  ir::call_by_name(builder, "__heddle_report_fault", builder.getVoidTy(), arguments);
}

void report_fault(const codegen::Kernel& kernel, CallInst& fault, EmitPointer report_buffer) {
  IRBuilder<> builder(&fault);
  const bool is_trap = ir::op_of(fault) == Op::Trap;
  write_fault(
      kernel, builder, is_trap ? FaultKind::Trap : FaultKind::Assertion, report_buffer(builder),
      is_trap ? describe(builder, ir::location_of(fault)) : SmallVector<Value*>(fault.args()));
  ir::replace(fault, ir::emit(builder, Op::Trap));
}

} // namespace

void emit_fault(const codegen::Kernel& kernel, IRBuilderBase& builder, FaultKind kind,
                Value* report_buffer) {
  write_fault(kernel, builder, kind, report_buffer, describe(builder, kernel.location()));
}

void lower_reports(codegen::Kernel& kernel, EmitPointer report_buffer) {
  // A trap has its caller's line only once the header's wrapper is gone. Inlining would make
  // __restrict__ last, before it is known whether threads communicate.
  for (Function& function : kernel.module())
    if (function.hasFnAttribute(Attribute::AlwaysInline))
      for (Argument& argument : function.args())
        argument.removeAttr(Attribute::NoAlias);
  ir::run_passes(kernel.module(), "always-inline");
  for (CallInst* call : ir::collect<CallInst>(kernel.module())) {
    const std::optional<Op> op = ir::op_of(*call);
    if (op == Op::FailAssertion || op == Op::Trap) {
      report_fault(kernel, *call, report_buffer);
    } else if (op == Op::Print) {
      IRBuilder<> builder(call);
      ir::replace(*call, ir::call_by_name(builder, "__heddle_report_print", call->getType(),
                                          {report_buffer(builder), call->getArgOperand(0),
                                           call->getArgOperand(1)}));
    }
  }
}

unsigned variable_table_size(const Module& module) {
  unsigned entries = 0;
  for (const GlobalVariable& variable : module.globals())
    if (const std::optional<unsigned> number = ir::variable_number(variable))
      entries = std::max(entries, *number + 1);
  return entries;
}

void lower_variables(Module& module, EmitPointer table) {
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    const std::optional<unsigned> number = ir::variable_number(variable);
    if (!number)
      continue;
    convertUsersOfConstantsToInstructions({&variable});
    variable.removeDeadConstantUsers();
    DenseMap<Function*, Value*> addresses;
    for (Use& use : make_early_inc_range(variable.uses())) {
      Function* function = cast<Instruction>(use.getUser())->getFunction();
      Value*& address = addresses[function];
      if (!address) {
        IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        Type* pointer = builder.getPtrTy();
        LoadInst* entry = builder.CreateLoad(
            pointer, builder.CreateConstInBoundsGEP1_32(pointer, table(builder), *number));
        ir::mark_invariant(*entry);
        address = builder.CreateAddrSpaceCast(entry, variable.getType());
      }
      use.set(address);
    }
    variable.eraseFromParent();
  }
}

void move_to_space(GlobalVariable& variable, unsigned space) {
  auto* moved = new GlobalVariable(*variable.getParent(), variable.getValueType(),
                                   /*isConstant=*/true, variable.getLinkage(),
                                   variable.hasInitializer() ? variable.getInitializer() : nullptr,
                                   "", &variable, GlobalValue::NotThreadLocal, space);
  moved->copyAttributesFrom(&variable);
  moved->takeName(&variable);
  variable.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
  variable.eraseFromParent();
}

tl::unexpected<Error> not_supported(const codegen::Kernel& kernel, const Instruction& instruction,
                                    std::string_view feature) {
  const SourceLocation place = ir::location_of(instruction);
  return user_error(ErrorCode::NotSupported, "{}: {} is not supported on this device",
                    (place.file.empty() ? kernel.location() : place).str(), feature);
}

} // namespace heddle::gpu

#include "codegen/gpu/lowering.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/report_buffer.h"

#include <llvm/IR/ReplaceConstant.h>

namespace heddle::gpu {

using namespace llvm;
using ir::Op;

namespace {

CallInst* call_library(IRBuilderBase& builder, StringRef name, Type* result,
                       ArrayRef<Value*> arguments) {
  const auto types = to_vector(map_range(arguments, [](Value* value) { return value->getType(); }));
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
}

void report_fault(const codegen::Kernel& kernel, CallInst& fault, EmitPointer report_buffer) {
  IRBuilder<> builder(&fault);
  const bool is_assertion = ir::op_of(fault) == Op::FailAssertion;
  SmallVector<Value*> arguments{
      report_buffer(builder),
      builder.getInt32(to_underlying(is_assertion ? FaultKind::Assertion : FaultKind::Trap)),
      builder.CreateGlobalString(kernel.location().function)};
  if (is_assertion) {
    append_range(arguments, fault.args());
  } else {
    const SourceLocation place = ir::location_of(fault);
    arguments.append({Constant::getNullValue(builder.getPtrTy()),
                      builder.CreateGlobalString(place.file), builder.getInt32(place.line),
                      builder.CreateGlobalString(place.function)});
  }
  for (const Op position : {Op::BlockIndex, Op::ThreadIndex})
    for (unsigned axis = 0; axis < 3; ++axis)
      arguments.push_back(ir::emit(builder, position, builder.getInt32(axis)));
  call_library(builder, "__heddle_report_fault", builder.getVoidTy(), arguments);
  ir::replace(fault, ir::emit(builder, Op::Trap));
}

} // namespace

void lower_reports(codegen::Kernel& kernel, EmitPointer report_buffer) {
  // A trap has its caller's line only once the header's wrapper is gone.
  ir::run_passes(kernel.module(), "always-inline");
  for (CallInst* call : ir::collect<CallInst>(kernel.module())) {
    const std::optional<Op> op = ir::op_of(*call);
    if (op == Op::FailAssertion || op == Op::Trap) {
      report_fault(kernel, *call, report_buffer);
    } else if (op == Op::Print) {
      IRBuilder<> builder(call);
      ir::replace(*call, call_library(builder, "__heddle_report_print", call->getType(),
                                      {report_buffer(builder), call->getArgOperand(0),
                                       call->getArgOperand(1)}));
    }
  }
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
        entry->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(module.getContext(), {}));
        address = builder.CreateAddrSpaceCast(entry, variable.getType());
      }
      use.set(address);
    }
    variable.eraseFromParent();
  }
}

tl::unexpected<Error> not_supported(const codegen::Kernel& kernel, const Instruction& instruction,
                                    std::string_view feature) {
  const SourceLocation place = ir::location_of(instruction);
  return user_error(ErrorCode::NotSupported, "{}: {} is not supported on this device",
                    (place.file.empty() ? kernel.location() : place).str(), feature);
}

} // namespace heddle::gpu

#include "ir/verify.h"

#include "ir/dialect.h"
#include "ir/queries.h"

#include <fmt/ranges.h>
#include <llvm/IR/InlineAsm.h>

#include <set>

namespace heddle::ir {

using namespace llvm;

namespace {

std::optional<std::string> check_op(const CallInst& call, Op op) {
  if (call.getFunctionType() != type_of(op, call.getContext()))
    return fmt::format("'{}' is declared with the wrong type",
                       call.getCalledFunction()->getName().str());
  if (op > Op::GridSize)
    return std::nullopt;
  const auto* axis = dyn_cast<ConstantInt>(call.getArgOperand(0));
  if (!axis || axis->getZExtValue() > 2)
    return "an axis must be the literal 0, 1 or 2";
  return std::nullopt;
}

std::optional<std::string> check_call(const CallInst& call, const DeviceLibrary& library) {
  const Function* callee = call.getCalledFunction();
  if (!callee)
    return "a function is called with a type other than the one it is defined with";
  if (const std::optional<Op> op = declared_op(*callee); op && op < Op::Probe)
    return check_op(call, *op);
  if (callee->isTargetIntrinsic())
    return fmt::format("the built-in function '{}' is not supported", callee->getName().str());
  if (callee->isDeclaration() && !callee->isIntrinsic() && !library.provides(*callee))
    return fmt::format("the device function '{}' is not defined; if another file defines it, "
                       "compile both with -rdc=true",
                       source_name(*callee));
  if (callee->isVarArg() && !callee->isIntrinsic())
    return fmt::format("the variadic device function '{}' is not supported", source_name(*callee));
  return std::nullopt;
}

const GlobalVariable* undefined_variable_in(const User& user) {
  for (const Value* operand : user.operands()) {
    if (const auto* variable = dyn_cast<GlobalVariable>(operand)) {
      if (variable->isDeclaration() && !is_in(*variable, Space::Shared) &&
          !variable_number(*variable))
        return variable;
    } else if (const auto* expression = dyn_cast<ConstantExpr>(operand)) {
      if (const GlobalVariable* found = undefined_variable_in(*expression))
        return found;
    }
  }
  return nullptr;
}

std::optional<std::string> check(const Instruction& instruction, const DeviceLibrary& library) {
  if (const GlobalVariable* variable = undefined_variable_in(instruction))
    return fmt::format("the device variable '{}' is not defined; if another file defines it, "
                       "compile both with -rdc=true",
                       source_name(*variable));
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    return check_call(*call, library);
  if (isa<CallBase, IndirectBrInst, VAArgInst>(instruction))
    return fmt::format("'{}' is not supported in device code", instruction.getOpcodeName());
  return std::nullopt;
}

} // namespace

Status verify_dialect(Module& module, const DeviceLibrary& library) {
  std::set<std::string> diagnostics;
  for (const Instruction* instruction : collect(module))
    if (const std::optional<std::string> problem = check(*instruction, library))
      diagnostics.insert(fmt::format("{}: error: {}", location_of(*instruction).str(), *problem));
  if (diagnostics.empty())
    return {};
  return user_error(ErrorCode::CompileFailed, "{}", fmt::join(diagnostics, "\n"));
}

} // namespace heddle::ir

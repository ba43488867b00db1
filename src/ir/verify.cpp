#include "ir/verify.h"

#include "ir/call_chains.h"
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

bool mentions(StringRef text, std::initializer_list<StringRef> words) {
  return any_of(words, [&](StringRef word) { return text.contains(word); });
}

std::string undefined_in_cuda(const GlobalValue& symbol) {
  return fmt::format(
      "the device {} '{}' is not defined; if another file defines it, compile both with -rdc=true",
      isa<Function>(symbol) ? "function" : "variable", source_name(symbol));
}

/// Plain C++ can reach anything that the host has, so the name may be of no help to the user.
std::string undefined_in_native(const GlobalValue& symbol) {
  const std::string name = source_name(symbol);
  if (mentions(name, {"__cxa_allocate_exception", "__cxa_throw", "__cxa_rethrow", "std::__throw_"}))
    return "a kernel cannot throw an exception";
  if (mentions(name, {"__cxa_guard_"}))
    return "a kernel cannot initialise a static variable; make it constexpr";
  if (mentions(name, {"__hipstdpar_unsupported"}))
    return "a kernel cannot use the host's assembly or built-in functions";
  if ((name.starts_with("std::") &&
       mentions(name, {"stream", "filebuf", "std::operator<<", "std::cout", "std::cerr", "std::cin",
                       "std::clog"})) ||
      is_contained({"stdin", "stdout", "stderr", "puts", "putchar", "fopen", "fprintf", "fputs",
                    "fread", "fwrite"},
                   name))
    return fmt::format(
        "a kernel cannot do input or output, other than by printf, but this needs '{}'", name);
  if (isa<Function>(symbol))
    return fmt::format(
        "a kernel calls '{}', which this file does not define; define it in a header, or "
        "compile both files with -rdc=true",
        name);
  return fmt::format(
      "a kernel cannot use '{}', which is a variable of the host's; capture its value, or "
      "make it constexpr",
      name);
}

/// What the kernel above an instruction was written in decides the words for a missing definition.
using DescribeUndefined = std::string(const GlobalValue&);

std::optional<std::string> check_call(const CallInst& call, const DeviceLibrary& library,
                                      DescribeUndefined* undefined) {
  const Function* callee = call.getCalledFunction();
  if (!callee)
    return "a function is called with a type other than the one it is defined with";
  if (const std::optional<Op> op = declared_op(*callee); op && op < Op::Probe)
    return check_op(call, *op);
  if (callee->isTargetIntrinsic())
    return fmt::format("the built-in function '{}' is not supported", callee->getName().str());
  if (callee->isDeclaration() && !callee->isIntrinsic() && !library.provides(*callee))
    return undefined(*callee);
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

/// Such a value may be moved, but no device can compute with it.
bool computes_with_wide_float(const Instruction& instruction) {
  const auto is_wide = [](const Value* value) {
    return value->getType()->isFP128Ty() || value->getType()->isX86_FP80Ty();
  };
  return !isa<LoadInst, StoreInst>(instruction) &&
         (is_wide(&instruction) || any_of(instruction.operand_values(), is_wide));
}

std::optional<std::string> check(const Instruction& instruction, const DeviceLibrary& library,
                                 DescribeUndefined* undefined) {
  if (const GlobalVariable* variable = undefined_variable_in(instruction))
    return undefined(*variable);
  if (computes_with_wide_float(instruction))
    return "'long double' and '__float128' are not supported in kernels; heddle::DoubleDouble has "
           "about 104 bits";
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    return check_call(*call, library, undefined);
  if (isa<CallBase, IndirectBrInst, VAArgInst>(instruction))
    return fmt::format("'{}' is not supported in device code", instruction.getOpcodeName());
  return std::nullopt;
}

} // namespace

Status verify_dialect(Module& module, const DeviceLibrary& library) {
  const CallChains chains(module);
  std::set<std::string>
      blamed_lines; // What follows the first problem on a line is mostly its echo.
  std::vector<std::string> diagnostics;
  for (const Instruction* instruction : collect(module)) {
    const Function* kernel = chains.kernel_above(*instruction->getFunction());
    const bool is_native = kernel && !title_of(*kernel).empty();
    const std::optional<std::string> problem =
        check(*instruction, library, is_native ? undefined_in_native : undefined_in_cuda);
    if (!problem)
      continue;
    const std::vector<SourceLocation> lines = chains.lines_above(*instruction);
    if (!blamed_lines.insert(lines.front().str() + (is_native ? "" : *problem)).second)
      continue;
    diagnostics.push_back(fmt::format("{}: error: {}", lines.front().str(), *problem));
    for (const auto& [callee, caller] : zip(lines, drop_begin(lines)))
      diagnostics.push_back(
          fmt::format("{}: note: '{}' is called from here", caller.str(), callee.function));
  }
  if (diagnostics.empty())
    return {};
  return user_error(ErrorCode::CompileFailed, "{}", fmt::join(diagnostics, "\n"));
}

} // namespace heddle::ir

#include "frontend/ptx/inline_ptx.h"

#include "frontend/ptx/emitter.h"
#include "frontend/ptx/lower.h"
#include "frontend/ptx/named_barriers.h"
#include "frontend/ptx/parse/statements.h"
#include "frontend/ptx/thread_state.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <fmt/ranges.h>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

#include <set>

namespace heddle::ptx {
namespace {

/// A constant is pasted in, as it is by nvcc. Any other stays as "$0", a valid name in PTX.
std::string operand_text(const llvm::CallInst& call, unsigned number) {
  const auto operands = llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->ParseConstraints();
  if (number < operands.size() && operands[number].hasArg() &&
      llvm::is_contained({"n", "i"}, operands[number].Codes.front())) {
    const auto position = llvm::count_if(llvm::ArrayRef(operands).take_front(number),
                                         std::mem_fn(&llvm::InlineAsm::ConstraintInfo::hasArg));
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(position)))
      return llvm::toString(constant->getValue(), 10, /*Signed=*/constant->getBitWidth() > 1);
  }
  return fmt::format("${}", number);
}

/// Undoes LLVM's escapes.
std::string plain_text(const llvm::CallInst& call) {
  StringRef escaped = llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->getAsmString();
  std::string text;
  while (!escaped.empty()) {
    // A statement without operands keeps its doubled '%'.
    if (escaped.starts_with("$$") || escaped.starts_with("%%")) {
      text += escaped.front();
      escaped = escaped.drop_front(2);
    } else if (escaped.consume_front("$")) {
      const bool is_braced = escaped.consume_front("{");
      // "${:uid}" has no number. It makes labels unique, which they are already.
      if (unsigned number = 0; !escaped.consumeInteger(10, number))
        text += operand_text(call, number);
      else if (!is_braced)
        text += '$';
      if (is_braced)
        escaped = escaped.split('}').second;
    } else {
      text += escaped.front();
      escaped = escaped.drop_front();
    }
  }
  return text;
}

/// Gives each operand a register, and returns those of the results.
Expected<llvm::SmallVector<llvm::AllocaInst*>> bind_operands(llvm::CallInst& call, Scopes& scopes) {
  const auto& assembly = llvm::cast<llvm::InlineAsm>(*call.getCalledOperand());
  llvm::SmallVector<llvm::AllocaInst*> results;
  const Instruction none;
  Emitter ptx(none, scopes, call);
  auto argument = call.arg_begin();
  for (const auto [number, operand] : llvm::enumerate(assembly.ParseConstraints())) {
    if (operand.Type == llvm::InlineAsm::isClobber)
      continue;
    const std::string name = fmt::format("${}", number);
    auto* tuple = llvm::dyn_cast<llvm::StructType>(call.getType());
    llvm::Type* type = operand.Type != llvm::InlineAsm::isOutput ? argument->get()->getType()
                       : tuple ? tuple->getElementType(results.size())
                               : call.getType();
    if (operand.isIndirect || !type->isSingleValueType())
      return user_error(ErrorCode::CompileFailed, "operand {} must be a register or a constant",
                        number);
    if (operand.Type == llvm::InlineAsm::isOutput) {
      results.push_back(scopes.declare(name, type));
      continue;
    }
    scopes.declare(name, type);
    const bool is_tied = llvm::isDigit(operand.Codes.front().front());
    const std::string tied_name = "$" + operand.Codes.front();
    ptx.write({.kind = Operand::Kind::Name, .name = name}, *argument);
    if (is_tied)
      ptx.write({.kind = Operand::Kind::Name, .name = tied_name}, *argument);
    ++argument;
  }
  return results;
}

Status lower_assembly(llvm::CallInst& call, Scopes& scopes) {
  const std::string text = plain_text(call);
  const std::vector<Statement> statements = HEDDLE_TRY(parse_statements(text));
  const auto results = HEDDLE_TRY(bind_operands(call, scopes));
  HEDDLE_TRY(lower_statements(statements, scopes, call));

  llvm::IRBuilder<> builder(&call);
  Value* whole = results.empty() ? nullptr : llvm::PoisonValue::get(call.getType());
  for (const auto [index, result] : llvm::enumerate(results)) {
    Value* value = builder.CreateLoad(result->getAllocatedType(), result);
    whole = results.size() == 1 ? value : builder.CreateInsertValue(whole, value, index);
  }
  ir::replace(call, whole);
  return {};
}

} // namespace

Status lower_inline_ptx(llvm::Module& module) {
  std::set<std::string> diagnostics;
  for (llvm::Function& function : module) {
    Scopes scopes(function);
    for (llvm::CallInst* call : ir::collect<llvm::CallInst>(function))
      if (const Status lowered = call->isInlineAsm() ? lower_assembly(*call, scopes) : Status();
          !lowered)
        diagnostics.insert(fmt::format("{}: error: in inline PTX, {}", ir::location_of(*call).str(),
                                       lowered.error().message));
  }
  if (!diagnostics.empty())
    return user_error(ErrorCode::CompileFailed, "{}", fmt::join(diagnostics, "\n"));
  localise_thread_state(module);
  clear_named_barriers(module);
  return {};
}

} // namespace heddle::ptx

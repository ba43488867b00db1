#include "frontend/ptx/inline_ptx.h"

#include "frontend/ptx/emitter.h"
#include "frontend/ptx/lower.h"
#include "frontend/ptx/named_barriers.h"
#include "frontend/ptx/parse/statements.h"
#include "frontend/ptx/thread_state.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <fmt/ranges.h>

#include <llvm/IR/InlineAsm.h>

#include <set>

namespace heddle::ptx {
namespace {

/// Undoes LLVM's escapes. An operand stays as "$0", which is a valid name in PTX.
std::string plain_text(StringRef escaped) {
  std::string text;
  while (!escaped.empty()) {
    if (escaped.consume_front("${")) {
      const auto [inside, rest] = escaped.split('}');
      // "${:uid}" makes labels unique, which they are already.
      const StringRef number = inside.split(':').first;
      text += number.empty() ? "" : "$" + number.str();
      escaped = rest;
    } else {
      // A statement without operands keeps its doubled '%'.
      if (escaped.starts_with("$$") || escaped.starts_with("%%"))
        escaped = escaped.drop_front();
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
  const std::string text =
      plain_text(llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->getAsmString());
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

#include "frontend/ptx/lower.h"

#include "frontend/ptx/families.h"

namespace heddle::ptx {
namespace {

const Lowering* find_lowering(Emitter& ptx, bool is_real) {
  for (const Family family :
       {is_real ? real_family() : integer_family(), bit_family(), comparison_family(),
        conversion_family(), memory_family(), asynchronous_family(), warp_family(), matrix_family(),
        video_family(), control_family()})
    if (const auto found = std::ranges::find(family, ptx.opcode(), &Lowering::opcode);
        found != family.end())
      return &*found;
  return nullptr;
}

class StatementLowering {
public:
  StatementLowering(llvm::ArrayRef<Statement> statements, Scopes& scopes,
                    llvm::Instruction& position)
      : rest_(statements), scopes_(scopes), position_(position) {}

  Status run() {
    declare_labels();
    while (!rest_.empty())
      HEDDLE_TRY(
          std::visit([this](const auto& held) { return lower(held); }, rest_.consume_front()));
    return {};
  }

private:
  /// A branch may go forwards, so a scope's labels are known from its start.
  void declare_labels() {
    int depth = 0;
    for (const Statement& statement : rest_) {
      depth += std::holds_alternative<OpenScope>(statement) -
               std::holds_alternative<CloseScope>(statement);
      if (depth < 0)
        return;
      if (const auto* label = std::get_if<Label>(&statement); label && depth == 0)
        scopes_.declare_label(label->name, llvm::BasicBlock::Create(position_.getContext(), "",
                                                                    position_.getFunction()));
    }
  }

  Status lower(const OpenScope&) {
    scopes_.open();
    declare_labels();
    return {};
  }

  Status lower(const CloseScope&) {
    if (!scopes_.close())
      return user_error(ErrorCode::CompileFailed, "'}}' closes no scope");
    return {};
  }

  Status lower(const Declaration& declaration) {
    const std::optional<Type> type = Type::parse(declaration.type);
    if (!type)
      return user_error(ErrorCode::CompileFailed, "registers of type '.{}' are not supported",
                        declaration.type.str());
    scopes_.declare(declaration, type->in_llvm(position_.getContext()));
    return {};
  }

  Status lower(const Label& label) {
    llvm::BasicBlock* target = scopes_.find_label(label.name);
    if (!target || !target->empty())
      return user_error(ErrorCode::CompileFailed,
                        "the label '{}' is not one of a kind in its scope", label.name.str());
    llvm::BasicBlock* before = position_.getParent();
    llvm::BranchInst::Create(before->splitBasicBlock(&position_), target);
    before->getTerminator()->setSuccessor(0, target);
    return {};
  }

  Status lower(const Instruction& instruction) {
    Emitter ptx(instruction, scopes_, position_);
    const Lowering* lowering = find_lowering(ptx, ptx.has_type() && ptx.type().is_real());
    if (!lowering)
      return user_error(ErrorCode::CompileFailed, "the instruction '{}' is not supported",
                        instruction.spelling.str());
    if (instruction.guard)
      ptx.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(ptx.read(*instruction.guard, pred),
                                                         &position_, /*Unreachable=*/false));
    lowering->emit(ptx);
    return ptx.finish();
  }

  llvm::ArrayRef<Statement> rest_;
  Scopes& scopes_;
  llvm::Instruction& position_;
};

} // namespace

Status lower_statements(llvm::ArrayRef<Statement> statements, Scopes& scopes,
                        llvm::Instruction& position) {
  return StatementLowering(statements, scopes, position).run();
}

} // namespace heddle::ptx

#include "codegen/cpu/known_arguments.h"

#include "ir/queries.h"
#include "ir/rewrite.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

std::optional<ArgumentWord> word_read_by(const LoadInst& load) {
  APInt offset(64, 0);
  const Value* buffer = load.getPointerOperand()->stripAndAccumulateConstantOffsets(
      load.getDataLayout(), offset, true);
  if (buffer != load.getFunction()->getArg(0) ||
      !(load.getType()->isIntegerTy(32) || load.getType()->isIntegerTy(64)))
    return std::nullopt;
  return ArgumentWord{static_cast<std::uint32_t>(offset.getZExtValue()),
                      load.getType()->getIntegerBitWidth() / 8};
}

/// The greatest value that would be worth knowing for this use; 0 if none would.
std::uint64_t worth_of(const Use& use, const LoopInfo& loops) {
  constexpr std::uint64_t longest_unrolled = 32;
  constexpr std::uint64_t widest_stride = 4;
  const auto* user = cast<Instruction>(use.getUser());
  if (user->isIntDivRem() && use.getOperandNo() == 1)
    return INT64_MAX;
  if (user->getOpcode() == Instruction::Mul)
    return widest_stride;
  const Loop* loop = loops.getLoopFor(user->getParent());
  return loop && loop->getLatchCmpInst() == user ? longest_unrolled : 0;
}

std::uint64_t worth_of(const LoadInst& load, const LoopInfo& loops) {
  std::uint64_t worth = 0;
  SetVector<const Value*> derived;
  derived.insert(&load);
  for (std::size_t next = 0; next < derived.size(); ++next) {
    for (const Use& use : derived[next]->uses()) {
      worth = std::max(worth, worth_of(use, loops));
      if (const User* user = use.getUser();
          isa<BinaryOperator, CastInst, MinMaxIntrinsic, FreezeInst>(user) &&
          user->getType()->isIntegerTy())
        derived.insert(user);
    }
  }
  return worth;
}

} // namespace

std::vector<ArgumentWord> find_telling_arguments(Function& kernel) {
  const LoopInfo loops((DominatorTree(kernel)));
  std::vector<ArgumentWord> found;
  for (const LoadInst* load : ir::collect<LoadInst>(kernel))
    if (std::optional<ArgumentWord> word = word_read_by(*load))
      if (word->value = worth_of(*load, loops); word->value != 0)
        found.push_back(*word);
  return found;
}

void fold_arguments(Function& kernel, ArrayRef<ArgumentWord> known) {
  for (LoadInst* load : ir::collect<LoadInst>(kernel)) {
    const std::optional<ArgumentWord> read = word_read_by(*load);
    const auto* word = find_if(known, [&](const ArgumentWord& each) {
      return read && each.offset == read->offset && each.bytes == read->bytes;
    });
    if (word != known.end())
      ir::replace(*load, ConstantInt::get(load->getType(), word->value));
  }
}

} // namespace heddle::cpu

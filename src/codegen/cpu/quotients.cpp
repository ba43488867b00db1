#include "codegen/cpu/quotients.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <map>

namespace heddle::cpu {

using namespace llvm;

namespace {

bool leads_to_address(const Instruction& source) {
  SetVector<const User*> reached;
  reached.insert(&source);
  for (std::size_t next = 0; next < reached.size(); ++next)
    if (isa<BinaryOperator, CastInst, SelectInst, PHINode, MinMaxIntrinsic, FreezeInst>(
            reached[next]))
      reached.insert_range(reached[next]->users());
  return any_of(reached, IsaPred<GetElementPtrInst>);
}

bool has_common_quotient(const Instruction& division, const Shapes& shapes) {
  if (!division.isIntDivRem() || !shapes.of(division).is_varying() ||
      division.getType()->getIntegerBitWidth() < 32 ||
      division.getType()->getIntegerBitWidth() > 64)
    return false;
  const Shape dividend = shapes.of(*division.getOperand(0));
  const auto* constant = dyn_cast<ConstantInt>(division.getOperand(1));
  return dividend.level <= Level::Gang && dividend.stride == 1 &&
         shapes.of(*division.getOperand(1)).is_uniform() &&
         (!constant || constant->getSExtValue() >= std::int64_t{2} * shapes.layout().columns) &&
         leads_to_address(division);
}

/// The code from a division to the end of what it dominates, within one trip of its loop.
class Turn {
public:
  Turn(Instruction& start, const Shapes& shapes, const DominatorTree& dominators, const Loop* loop)
      : start_(start), shapes_(shapes), loop_(loop) {
    SmallVector<BasicBlock*> below;
    dominators.getDescendants(start.getParent(), below);
    for (BasicBlock* block : below)
      if (!loop || loop->contains(block))
        blocks_.insert(block);
  }

  /// False, with nothing changed, if the lanes could not take turns here.
  bool make() {
    if (!find_end() || !find_results())
      return false;
    for (Instruction* each : instructions())
      if (has_common_quotient(*each, shapes_) &&
          all_of(each->operands(), [&](Value* operand) { return plan_to_hoist(*operand); }))
        divisions_.push_back(each);
    for (Instruction* each : hoisted_)
      each->moveBefore(start_.getIterator());
    build_loop();
    return true;
  }

private:
  bool contains(const Value& value) const {
    const auto* each = dyn_cast<Instruction>(&value);
    return each && each != end_ && blocks_.contains(each->getParent()) &&
           (each->getParent() != start_.getParent() || !each->comesBefore(&start_));
  }

  SmallVector<Instruction*> instructions() const {
    SmallVector<Instruction*> found;
    for (BasicBlock* block : blocks_)
      for (Instruction& each : *block)
        if (contains(each))
          found.push_back(&each);
    return found;
  }

  /// There must be one way out: a return, the loop's last branch, or edges to one block.
  bool find_end() {
    SmallPtrSet<const Value*, 2> ends;
    for (BasicBlock* block : blocks_) {
      if (succ_empty(block) || (loop_ && block == loop_->getLoopLatch())) {
        ends.insert(end_ = block->getTerminator());
        continue;
      }
      for (BasicBlock* next : successors(block))
        if (!blocks_.contains(next))
          ends.insert(join_ = next);
    }
    return ends.size() == 1 && (!join_ || !loop_ || loop_->contains(join_));
  }

  /// What is used afterwards would lose its shape, unless it can be computed beforehand.
  bool find_results() {
    for (Instruction* each : instructions()) {
      if (marker_of(*each) > Marker::Scratch || ir::is_warp_operation(*each) || each->isVolatile())
        return false;
      if (all_of(each->users(), [&](const User* user) { return contains(*user); }) ||
          plan_to_hoist(*each))
        continue;
      if (!shapes_.of(*each).is_varying())
        return false;
    }
    return true;
  }

  bool plan_to_hoist(Value& value, unsigned depth = 0) {
    constexpr unsigned deepest = 6;
    auto* each = dyn_cast<Instruction>(&value);
    if (!contains(value) || hoisted_.contains(each))
      return true;
    if (depth == deepest || each == &start_ || isa<PHINode>(each) || each->mayReadOrWriteMemory() ||
        each->isIntDivRem() || !isSafeToSpeculativelyExecute(each) ||
        !all_of(each->operands(),
                [&](Value* operand) { return plan_to_hoist(*operand, depth + 1); }))
      return false;
    return hoisted_.insert(each);
  }

  /// Gives the divisions the leader's quotients, and says whether they are right for a lane.
  Value* share_leaders_quotients(IRBuilderBase& builder) {
    Value* all_agree = builder.getTrue();
    std::map<std::tuple<Value*, Value*, bool>, std::pair<Value*, Value*>> known;
    for (Instruction* division : divisions_) {
      Value* dividend = division->getOperand(0);
      Value* divisor = division->getOperand(1);
      const bool is_signed =
          is_contained({Instruction::SDiv, Instruction::SRem}, division->getOpcode());
      auto& [quotient, remainder] = known[{dividend, divisor, is_signed}];
      if (!quotient) {
        Value* first = emit_marker(builder, Marker::Leader, dividend->getType(), dividend);
        quotient =
            builder.CreateBinOp(is_signed ? Instruction::SDiv : Instruction::UDiv, first, divisor);
        remainder = builder.CreateSub(dividend, builder.CreateMul(quotient, divisor));
        all_agree = builder.CreateAnd(
            builder.CreateICmpULT(
                builder.CreateSub(dividend, first),
                emit_run_length(builder, first,
                                builder.CreateSub(first, builder.CreateMul(quotient, divisor)),
                                divisor, is_signed)),
            all_agree);
      }
      division->replaceAllUsesWith(
          is_contained({Instruction::SDiv, Instruction::UDiv}, division->getOpcode()) ? quotient
                                                                                      : remainder);
    }
    return all_agree;
  }

  /// How many dividends from `first` on surely have its quotient: at least itself.
  static Value* emit_run_length(IRBuilderBase& builder, Value* first, Value* remainder,
                                Value* divisor, bool is_signed) {
    Value* one = ConstantInt::get(first->getType(), 1);
    const unsigned bits = first->getType()->getIntegerBitWidth();
    Value* before_wrap = builder.CreateSub(
        builder.getInt(is_signed ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)),
        first);
    Value* length = builder.CreateBinaryIntrinsic(
        Intrinsic::umin, builder.CreateSub(divisor, remainder), before_wrap);
    if (is_signed)
      length =
          builder.CreateSelect(builder.CreateIsNeg(builder.CreateOr(first, divisor)), one, length);
    return builder.CreateBinaryIntrinsic(Intrinsic::umax, length, one);
  }

  void build_loop() {

    BasicBlock* head = start_.getParent()->splitBasicBlock(&start_, "turn");
    blocks_.remove(head->getSinglePredecessor());
    BasicBlock* body = head->splitBasicBlock(&start_);
    blocks_.insert(body);
    BasicBlock* last = end_ ? end_->getParent()
                            : SplitBlockPredecessors(
                                  join_,
                                  to_vector(make_filter_range(
                                      SetVector<BasicBlock*>(from_range, predecessors(join_)),
                                      [&](BasicBlock* block) { return blocks_.contains(block); })),
                                  "");
    blocks_.insert(last);
    BasicBlock* latch = last->splitBasicBlock(last->getTerminator(), "turn.done");
    BasicBlock* exit = latch->splitBasicBlock(latch->getTerminator());

    IRBuilder<> builder(head->getTerminator());
    Value* has_turn = share_leaders_quotients(builder);
    ReplaceInstWithInst(head->getTerminator(), BranchInst::Create(body, latch, has_turn));
    ReplaceInstWithInst(latch->getTerminator(), BranchInst::Create(exit, head, has_turn));
    for (Instruction* division : divisions_)
      division->eraseFromParent();

    for (BasicBlock* block : blocks_)
      for (Instruction& each : *block)
        pass_out(each, *latch, *last);
  }

  void pass_out(Instruction& value, BasicBlock& latch, BasicBlock& last) {
    PHINode* result = nullptr;
    for (Use& use : make_early_inc_range(value.uses())) {
      if (blocks_.contains(cast<Instruction>(use.getUser())->getParent()) ||
          use.getUser() == result)
        continue;
      if (!result) {
        result = PHINode::Create(value.getType(), 2, "", latch.begin());
        for (BasicBlock* from : predecessors(&latch))
          result->addIncoming(from == &last ? static_cast<Value*>(&value)
                                            : PoisonValue::get(value.getType()),
                              from);
      }
      use.set(result);
    }
  }

  Instruction& start_;
  const Shapes& shapes_;
  const Loop* loop_;
  SetVector<BasicBlock*> blocks_;
  Instruction* end_ = nullptr;
  BasicBlock* join_ = nullptr;
  SetVector<Instruction*> hoisted_;
  SmallVector<Instruction*> divisions_;
};

} // namespace

bool share_quotients(Function& region, const Shapes& shapes) {
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&region)) {
    const auto division =
        find_if(*block, [&](const Instruction& each) { return has_common_quotient(each, shapes); });
    if (division == block->end())
      continue;
    const DominatorTree dominators(region);
    const LoopInfo loops(dominators);
    if (!Turn(*division, shapes, dominators, loops.getLoopFor(block)).make())
      return false;
    make_flow_canonical(region);
    return true;
  }
  return false;
}

} // namespace heddle::cpu

#include "codegen/cpu/meeting_place.h"

namespace heddle::cpu {

using namespace llvm;

MeetingPlace::MeetingPlace(GangBuilder& gang)
    : gang_(gang), words_(gang.widen(gang.getInt32Ty())),
      memory_(gang.add_variable(
          ArrayType::get(ArrayType::get(words_, RowCount), gang.layout().max_gangs()))) {}

Value* MeetingPlace::address(Value* gang_index, Row row) {
  return gang_.CreateInBoundsGEP(memory_->getAllocatedType(), memory_,
                                 {gang_.getInt32(0), gang_index, gang_.getInt32(row)});
}

void MeetingPlace::post(CallInst& marker, Value* gang_index) {
  for (const Row row : {Masks, Values}) {
    Value* place = address(gang_index, row);
    gang_.CreateStore(gang_.blend(gang_.mask(), gang_.vector(*marker.getArgOperand(row)),
                                  gang_.CreateLoad(words_, place)),
                      place);
  }
}

Value* MeetingPlace::collect(Value* gang_index) {
  return gang_.CreateLoad(words_, address(gang_index, Released));
}

Value* MeetingPlace::release(Value* gang_index, Value* waiting, Value* polling) {
  Value* none = gang_.getInt32(0);
  Value* all_waiting = gang_.bits(waiting);
  Value* may_come = gang_.CreateOr(all_waiting, gang_.bits(polling));
  const auto release_groups = [&]() -> Value* {
    // Each time round takes the lanes that have the same mask as the first that is left.
    Value* masks = gang_.CreateFreeze(gang_.CreateLoad(words_, address(gang_index, Masks)));
    BasicBlock* before = gang_.GetInsertBlock();
    BasicBlock* loop = gang_.add_block("group");
    gang_.CreateBr(loop);
    gang_.SetInsertPoint(loop);
    PHINode* left = gang_.CreatePHI(none->getType(), 2);
    PHINode* so_far = gang_.CreatePHI(none->getType(), 2);
    Value* first = gang_.CreateBinaryIntrinsic(Intrinsic::cttz, left, gang_.getTrue());
    Value* mask = gang_.CreateFreeze(gang_.CreateLoad(
        none->getType(),
        gang_.CreateInBoundsGEP(none->getType(), address(gang_index, Masks), first)));
    Value* group = gang_.CreateAnd(left, gang_.bits(gang_.CreateICmpEQ(masks, gang_.splat(mask))));
    Value* missing = gang_.CreateAnd({mask, may_come, gang_.CreateNot(group)});
    Value* released =
        gang_.CreateSelect(gang_.CreateIsNull(missing), gang_.CreateOr(so_far, group), so_far);
    Value* rest = gang_.CreateXor(left, group);
    left->addIncoming(all_waiting, before);
    left->addIncoming(rest, loop);
    so_far->addIncoming(none, before);
    so_far->addIncoming(released, loop);
    BasicBlock* after = gang_.add_block("groups.done");
    gang_.CreateCondBr(gang_.CreateIsNull(rest), after, loop);
    gang_.SetInsertPoint(after);

    // Masks that disagree are undefined behaviour, but need not hang.
    Value* is_stuck = gang_.CreateIsNull(gang_.CreateOr(released, gang_.bits(polling)));
    released = gang_.CreateSelect(is_stuck, all_waiting, released);
    gang_.CreateStore(gang_.blend(gang_.CreateBitCast(released, gang_.mask_type()),
                                  gang_.CreateLoad(words_, address(gang_index, Values)),
                                  Constant::getNullValue(words_)),
                      address(gang_index, Released));
    return released;
  };
  return gang_.CreateBitCast(
      gang_.choose(gang_.CreateIsNotNull(all_waiting), release_groups, [&] { return none; }),
      gang_.mask_type());
}

} // namespace heddle::cpu

#include "codegen/cpu/slot_storage.h"

namespace heddle::cpu {

using namespace llvm;

SlotStorage::SlotStorage(GangBuilder& gang, ArrayRef<Type*> types) : gang_(gang) {
  for (const auto [number, type] : enumerate(types)) {
    const Shape shape = gang.shapes().of_slot(number);
    Type* part = gang.part_type(type, shape);
    const unsigned gangs = shape.level == Level::Block ? 1 : gang.layout().max_gangs();
    slots_.push_back(
        {shape, part,
         gang.add_variable(ArrayType::get(ArrayType::get(part, gang.part_count(shape)), gangs))});
  }
}

void SlotStorage::begin_region() {
  for (Slot& slot : slots_)
    if (slot.shape.level == Level::Block)
      slot.at_region_start = gang_.CreateLoad(slot.part_type, slot.memory);
}

Value* SlotStorage::address(const Slot& slot, Value* gang_index, unsigned part) {
  if (slot.shape.level == Level::Block)
    return slot.memory;
  return gang_.CreateInBoundsGEP(slot.memory->getAllocatedType(), slot.memory,
                                 {gang_.getInt32(0), gang_index, gang_.getInt32(part)});
}

void SlotStorage::restore(CallInst& marker, Value* gang_index) {
  const Slot& slot = slots_[slot_of(marker)];
  HEDDLE_ASSERT(gang_.shapes().of(marker).level == slot.shape.level);
  Parts parts;
  for (const unsigned part : seq(gang_.part_count(slot.shape)))
    parts.push_back(slot.at_region_start
                        ? slot.at_region_start
                        : gang_.CreateLoad(slot.part_type, address(slot, gang_index, part)));
  gang_.define(marker, parts);
}

void SlotStorage::save(CallInst& marker, Value* gang_index) {
  const Slot& slot = slots_[slot_of(marker)];
  // In step, the lanes that are off have exited. Otherwise they may be waiting elsewhere.
  const bool others_wait = gang_.shapes().step() == Level::Lane && slot.shape.is_varying();
  for (auto [number, part] : enumerate(gang_.parts(*marker.getArgOperand(1), slot.shape))) {
    Value* place = address(slot, gang_index, number);
    gang_.CreateStore(others_wait
                          ? gang_.blend(gang_.mask(), part, gang_.CreateLoad(slot.part_type, place))
                          : part,
                      place);
  }
}

} // namespace heddle::cpu

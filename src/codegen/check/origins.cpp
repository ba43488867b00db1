#include "codegen/check/origins.h"

#include "ir/dialect.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>

using namespace llvm;

namespace heddle::check {
namespace {

Value* strip_steps(Value* pointer) {
  while (isa<GEPOperator, AddrSpaceCastOperator>(pointer))
    pointer = cast<User>(pointer)->getOperand(0);
  return pointer;
}

/// The one pointer that all the ways into a phi or a select start from; else that choice itself.
Value* common_source(Value* choice) {
  SetVector<Value*> seen;
  seen.insert(choice);
  Value* source = nullptr;
  for (std::size_t next = 0; next < seen.size(); ++next) {
    Value* value = seen[next];
    if (isa<PHINode, SelectInst>(value)) {
      for (Value* operand : drop_begin(cast<User>(value)->operands(), isa<SelectInst>(value)))
        seen.insert(strip_steps(operand));
    } else if (std::exchange(source, value)) {
      return choice;
    }
  }
  return source ? source : choice;
}

} // namespace

std::optional<Access> Access::of(Instruction& instruction) {
  const auto make = [&](auto& access, Type* type, Value* stored) {
    return Access{&access.getOperandUse(access.getPointerOperandIndex()), type, access.getAlign(),
                  stored,
                  static_cast<std::uint32_t>(instruction.getDataLayout().getTypeStoreSize(type))};
  };
  const auto make_write = [&](auto& access, Value* stored) {
    return make(access, stored->getType(), stored);
  };
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    return make(*load, load->getType(), nullptr);
  if (auto* store = dyn_cast<StoreInst>(&instruction))
    return make_write(*store, store->getValueOperand());
  if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    return make_write(*update, update->getValOperand());
  if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return make_write(*exchange, exchange->getNewValOperand());
  return std::nullopt;
}

Value* Origins::base_of(Value* pointer) {
  Value* stripped = strip_steps(pointer);
  Value*& base = bases_[stripped];
  if (!base)
    base = common_source(stripped);
  return base;
}

Value* Origins::offset_of(Value* pointer) { return offset_from(base_of(pointer), pointer); }

Value* Origins::offset_from(Value* base, Value* pointer) {
  IRBuilder<> builder(pointer->getContext());
  if (pointer == base)
    return builder.getInt64(0);
  const std::pair key(base, pointer);
  if (Value* known = offsets_.lookup(key))
    return known;

  auto* instruction = dyn_cast<Instruction>(pointer);
  const auto operand = [&](unsigned index) {
    return offset_from(base, cast<User>(pointer)->getOperand(index));
  };
  if (instruction)
    builder.SetInsertPoint(instruction);

  Value* offset = nullptr;
  if (auto* phi = dyn_cast<PHINode>(pointer)) {
    PHINode* offsets = builder.CreatePHI(builder.getInt64Ty(), phi->getNumIncomingValues());
    offset = offsets_[key] = offsets;
    for (const unsigned index : seq(phi->getNumIncomingValues()))
      offsets->addIncoming(operand(index), phi->getIncomingBlock(index));
  } else if (auto* select = dyn_cast<SelectInst>(pointer)) {
    Value* if_true = operand(1);
    offset = builder.CreateSelect(select->getCondition(), if_true, operand(2));
  } else if (auto* step = dyn_cast<GEPOperator>(pointer)) {

    Value* start = operand(0);
    offset = builder.CreateAdd(start, emitGEPOffset(&builder, data_, step, /*NoAssumptions=*/true));
  } else {
    offset = operand(0);
  }
  return offsets_[key] = offset;
}

std::optional<std::uint64_t> size_of_variable(const Value& base, const DataLayout& data) {
  if (const auto* local = dyn_cast<AllocaInst>(&base); local && local->isStaticAlloca())
    return local->getAllocationSize(data);
  if (const auto* parameter = dyn_cast<Argument>(&base); parameter && parameter->hasByValAttr())
    return data.getTypeAllocSize(parameter->getParamByValType());
  if (const auto* global = dyn_cast<GlobalVariable>(&base);
      global && global->getName() != ir::dynamic_shared_name)
    return data.getTypeAllocSize(global->getValueType());
  return std::nullopt;
}

bool is_private(const Value& base) {
  if (const auto* global = dyn_cast<GlobalVariable>(&base))
    return !ir::variable_number(*global) && !ir::is_in(*global, ir::Space::Shared);
  const auto* parameter = dyn_cast<Argument>(&base);
  return isa<AllocaInst>(base) || (parameter && parameter->hasByValAttr());
}

} // namespace heddle::check

#include "codegen/check/taint.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace heddle::check {
namespace {

constexpr StringLiteral unwritten_name = "heddle.unwritten";
constexpr StringLiteral assignment_name = "heddle.assignment";

/// The size of every access to `variable`; 0 if they differ, or if some cannot be seen.
std::uint32_t element_bytes_of(AllocaInst& variable, Origins& origins) {
  SetVector<Value*> pointers;
  pointers.insert(&variable);
  std::uint32_t bytes = 0;
  for (std::size_t next = 0; next < pointers.size(); ++next) {
    for (Use& use : pointers[next]->uses()) {
      auto& user = *cast<Instruction>(use.getUser());
      if (const std::optional<Access> access = Access::of(user);
          access && access->address == &use) {
        if ((bytes != 0 && bytes != access->bytes) || access->alignment.value() < access->bytes)
          return 0;
        bytes = access->bytes;
      } else if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user) &&
                 origins.base_of(&user) == &variable) {
        pointers.insert(&user);
      } else if (!user.isLifetimeStartOrEnd() && !isa<ICmpInst>(user)) {
        return 0;
      }
    }
  }
  return bytes;
}

/// Whether it is one of the checker's own tests.
bool leads_to_probe(const BranchInst& branch) {
  return branch.isConditional() && any_of(*branch.getSuccessor(0), [](const Instruction& each) {
           return ir::op_of(each) == ir::Op::RareProbe;
         });
}

} // namespace

void mark_unwritten_variables(Function& function, Prober& prober) {
  for (Instruction* instruction : ir::collect(function)) {
    if (const auto* store = dyn_cast<StoreInst>(instruction);
        store && store->getValueOperand()->getType()->isSingleValueType())
      instruction->setMetadata(assignment_name, MDNode::get(function.getContext(), {}));

    const auto* start = dyn_cast<IntrinsicInst>(instruction);
    if (!start || start->getIntrinsicID() != Intrinsic::lifetime_start)
      continue;
    auto* variable = dyn_cast<AllocaInst>(start->getArgOperand(0));
    const auto size =
        variable ? size_of_variable(*variable, function.getDataLayout()) : std::nullopt;
    if (!size)
      continue;

    IRBuilder<> builder(instruction->getNextNode());
    builder.SetCurrentDebugLocation(start->getDebugLoc());
    const Taint taint =
        1 + prober.add_site({.kind = Site::Kind::Declaration}, start->getDebugLoc());
    CallInst* source =
        builder.CreateCall(function.getParent()->getOrInsertFunction(
                               unwritten_name, builder.getPtrTy(), builder.getInt32Ty()),
                           builder.getInt32(taint));
    source->setDoesNotAccessMemory();
    source->setDoesNotThrow();
    source->addFnAttr(Attribute::WillReturn);
    builder.CreateMemCpy(variable, variable->getAlign(), source, variable->getAlign(), *size);
  }
}

bool is_unwritten_source(const Value& base) {
  const auto* call = dyn_cast<CallInst>(&base);
  return call && call->getCalledOperand()->getName() == unwritten_name;
}

bool is_assignment(const Instruction& store) { return store.hasMetadata(assignment_name); }

Taints::Taints(Function& function, Origins& origins, Prober& prober)
    : origins_(origins), prober_(prober),
      sound_(ConstantInt::get(Type::getInt32Ty(function.getContext()), 0)) {
  if (prober.checks().tracks_values())
    add_twins(function);
}

void Taints::add_twins(Function& function) {
  for (AllocaInst* variable : ir::collect<AllocaInst>(function)) {
    const std::uint64_t size = size_of_variable(*variable, function.getDataLayout()).value_or(0);
    const std::uint32_t element_bytes = element_bytes_of(*variable, origins_);
    const auto is_declared = [](const User* user) {
      return cast<Instruction>(user)->isLifetimeStartOrEnd();
    };
    if (element_bytes == 0 || size < element_bytes || none_of(variable->users(), is_declared))
      continue;
    const std::uint64_t elements = size / element_bytes;
    twins_[variable] = {
        IRBuilder<>(variable).CreateAlloca(ArrayType::get(sound_->getType(), elements)),
        element_bytes, elements};
  }
}

Value* Taints::of(Value* value) const {
  Value* taint = taints_.lookup(value);
  return taint ? taint : sound_;
}

void Taints::set(Value& value, Value* taint) {
  if (prober_.checks().tracks_values())
    taints_[&value] = taint;
}

void Taints::follow(Instruction& instruction) {
  if (!prober_.checks().tracks_values())
    return;
  if (const std::optional<Access> access = Access::of(instruction)) {
    follow_access(instruction, *access);
  } else if (auto* phi = dyn_cast<PHINode>(&instruction)) {
    phis_.push_back(phi);
    set(*phi, IRBuilder<>(phi).CreatePHI(sound_->getType(), phi->getNumIncomingValues()));
  } else if (auto* branch = dyn_cast<BranchInst>(&instruction); branch && leads_to_probe(*branch)) {
    // That arithmetic on garbage overflows is of no interest.
    IRBuilder<> builder(branch);
    branch->setCondition(builder.CreateLogicalAnd(builder.CreateIsNull(of(branch->getCondition())),
                                                  branch->getCondition()));
  } else if (isa<BranchInst, SwitchInst>(instruction)) {
    report_use(instruction.getOperand(0), instruction, Site::Kind::Branch);
  } else if (!instruction.getType()->isVoidTy() && !instruction.mayReadOrWriteMemory()) {
    set(instruction, of_result(instruction));
  }
}

Value* Taints::of_result(Instruction& instruction) const {
  IRBuilder<> builder(&instruction);
  const auto either = [&](Value* left, Value* right) {
    if (left == sound_ || right == sound_ || left == right)
      return left == sound_ ? right : left;
    return builder.CreateBinaryIntrinsic(Intrinsic::umax, left, right);
  };
  const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };

  if (auto* select = dyn_cast<SelectInst>(&instruction);
      select && !select->getCondition()->getType()->isVectorTy())
    return either(operand(0),
                  operand(1) == operand(2)
                      ? operand(1)
                      : builder.CreateSelect(select->getCondition(), operand(1), operand(2)));

  // These may leave out one operand's bits, or put both side by side.
  const unsigned opcode = instruction.getOpcode();
  if (isa<InsertValueInst, InsertElementInst, ShuffleVectorInst>(instruction) ||
      opcode == Instruction::Or ||
      (opcode == Instruction::And && !isa<Constant>(instruction.getOperand(1))))
    return operand(0) == sound_ || operand(1) == sound_
               ? sound_
               : builder.CreateBinaryIntrinsic(Intrinsic::umin, operand(0), operand(1));

  Value* taint = sound_;
  for (Value* each : instruction.operands())
    taint = either(taint, of(each));
  return taint;
}

void Taints::follow_access(Instruction& instruction, const Access& access) {
  Value* address = *access.address;
  Value* base = origins_.base_of(address);
  if (is_unwritten_source(*base)) {
    set(instruction, cast<CallInst>(base)->getArgOperand(0));
    unwritten_loads_.push_back(&instruction);
    return;
  }

  report_use(address, instruction, Site::Kind::Address);
  const auto twin = twins_.find(base);
  if (twin == twins_.end())
    return;
  const auto [taints, element_bytes, elements] = twin->second;
  Value* offset = origins_.offset_of(address);
  IRBuilder<> builder(&instruction);
  Value* index = builder.CreateBinaryIntrinsic(
      Intrinsic::umin, builder.CreateUDiv(offset, builder.getInt64(element_bytes)),
      builder.getInt64(elements - 1));
  Value* slot = builder.CreateInBoundsGEP(sound_->getType(), taints, index);
  if (access.stored)
    builder.CreateStore(of(access.stored), slot);
  else
    set(instruction, builder.CreateLoad(sound_->getType(), slot));
}

void Taints::report_use(Value* value, Instruction& user, Site::Kind kind) {
  prober_.probe_if(IRBuilder<>(&user).CreateIsNotNull(of(value)), user, {.kind = kind},
                   {.taint = of(value)});
}

void Taints::finish() {
  for (PHINode* phi : phis_)
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      cast<PHINode>(of(phi))->addIncoming(of(value), block);
  for (Instruction* load : unwritten_loads_)
    ir::replace(*load, Constant::getNullValue(load->getType()));
}

} // namespace heddle::check

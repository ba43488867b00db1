#include "codegen/cpu/regions.h"

#include "codegen/cpu/flow.h"
#include "codegen/cpu/gang.h"
#include "codegen/cpu/memory_space.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

/// The first block of each region after the entry, and the region's number.
using ResumePoints = MapVector<BasicBlock*, unsigned>;

/// Where `use` reads its value: for a phi, at the end of the incoming block.
Instruction* point_of(const Use& use) {
  auto* user = cast<Instruction>(use.getUser());
  const auto* phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use)->getTerminator() : user;
}

/// The regions at whose start `value` is live.
SmallVector<unsigned> regions_entered_by(const Instruction& value, const ResumePoints& points) {
  SmallSetVector<BasicBlock*, 16> live_in;
  const auto add = [&](BasicBlock* block) {
    if (block != value.getParent())
      live_in.insert(block);
  };
  for (const Use& use : value.uses())
    add(point_of(use)->getParent());
  SmallVector<unsigned> regions;
  for (std::size_t next = 0; next < live_in.size(); ++next) {
    if (const unsigned region = points.lookup(live_in[next]))
      regions.push_back(region);
    for_each(predecessors(live_in[next]), add);
  }
  return regions;
}

bool is_cheap(const Instruction& instruction) {
  if (const std::optional<Marker> marker = marker_of(instruction))
    return *marker <= Marker::Scratch;
  if (instruction.isIntDivRem())
    return isa<ConstantInt>(instruction.getOperand(1));
  return is_invariant_load(instruction) ||
         (isa<BinaryOperator, CastInst, GetElementPtrInst, ICmpInst, SelectInst, MinMaxIntrinsic>(
              instruction) &&
          instruction.getType()->isIntOrPtrTy());
}

/// The instructions that would recompute `value`, each after its operands. False if that is costly.
bool find_recipe(Instruction& value, SetVector<Instruction*>& recipe, unsigned depth = 0) {
  constexpr unsigned longest = 32;
  if (recipe.contains(&value))
    return true;
  if (!is_cheap(value) || depth + recipe.size() > longest)
    return false;
  for (Value* operand : value.operands())
    if (auto* source = dyn_cast<Instruction>(operand);
        source && !find_recipe(*source, recipe, depth + 1))
      return false;
  return recipe.insert(&value);
}

void recompute_at_uses(Instruction& value, ArrayRef<Instruction*> recipe) {
  // One copy serves a whole block, which matters when a phi names that block twice.
  DenseMap<BasicBlock*, Value*> copies;
  for (Use& use : make_early_inc_range(value.uses())) {
    BasicBlock* block = point_of(use)->getParent();
    if (block == value.getParent())
      continue;
    Value*& copy = copies[block];
    if (!copy) {
      const BasicBlock::iterator start = block->getFirstInsertionPt();
      ValueToValueMapTy copied;
      for (Instruction* step : recipe) {
        Instruction* clone = step->clone();
        clone->insertBefore(*block, start);
        RemapInstruction(clone, copied, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
        copied[step] = copy = clone;
      }
    }
    use.set(copy);
  }
}

void recompute_cheap_values(Function& kernel, const ResumePoints& points) {
  // Users come before what they use, which may then no longer need to cross.
  for (BasicBlock* block : post_order(&kernel)) {
    for (Instruction& value : make_early_inc_range(reverse(*block))) {
      if (isInstructionTriviallyDead(&value)) {
        value.eraseFromParent();
      } else if (is_cheap(value) && !regions_entered_by(value, points).empty()) {
        if (SetVector<Instruction*> recipe; find_recipe(value, recipe))
          recompute_at_uses(value, recipe.getArrayRef());
        else if (isa<SExtInst, ZExtInst>(value))
          recompute_at_uses(value, &value);
      }
    }
  }
}

/// The values that cross resume points, each held in an alloca while the regions are cloned.
struct Slots {
  std::vector<AllocaInst*> variables;
  std::vector<SmallVector<unsigned>> live_into; ///< For each region, its slots.
};

Slots demote_crossing_values(Function& kernel, const ResumePoints& points) {
  Slots slots;
  slots.live_into.resize(points.size() + 1);
  SmallVector<Instruction*> crossing;
  for (Instruction& value : instructions(kernel)) {
    const SmallVector<unsigned> regions = regions_entered_by(value, points);
    for (const unsigned region : regions)
      slots.live_into[region].push_back(crossing.size());
    if (!regions.empty())
      crossing.push_back(&value);
  }
  for (Instruction* value : crossing)
    slots.variables.push_back(DemoteRegToStack(*value));
  return slots;
}

/// Copies into a new function the blocks that `start` reaches before any resume point.
class RegionCloner {
public:
  RegionCloner(Function& kernel, const ResumePoints& points, const Slots& slots)
      : points_(points), slots_(slots), builder_(kernel.getContext()),
        region_(Function::Create(kernel.getFunctionType(), GlobalValue::InternalLinkage, "region",
                                 kernel.getParent())) {
    region_->setAttributes(kernel.getAttributes());
    for (auto [from, to] : zip(kernel.args(), region_->args())) {
      copies_[&from] = &to;
      to.setName(from.getName());
    }
  }

  void clone(BasicBlock& start, unsigned number, Region& region) {
    BasicBlock* entry = start_block("resume");
    for (AllocaInst* variable : slots_.variables)
      copies_[variable] = builder_.CreateAlloca(variable->getAllocatedType());
    for (const unsigned slot : slots_.live_into[number])
      builder_.CreateStore(
          emit_marker(builder_, Marker::Restore, type_of(slot), builder_.getInt32(slot)),
          variable_of(slot));

    const SetVector<BasicBlock*> blocks = find_blocks(start);
    SmallVector<BasicBlock*> clones;
    for (BasicBlock* block : blocks)
      clones.push_back(CloneBasicBlock(block, copies_, "", region_));
    for (auto [block, clone] : zip(blocks, clones)) {
      copies_[block] = clone;
      for (PHINode& phi : clone->phis())
        phi.removeIncomingValueIf(
            [&](unsigned edge) { return !blocks.contains(phi.getIncomingBlock(edge)); }, false);
    }
    // The entry's clone would otherwise bring its own copies of the slots' variables.
    for (auto [variable, local] : zip(slots_.variables, *entry))
      copies_[variable] = &local;
    remapInstructionsInBlocks(clones, copies_);

    for (auto [block, clone] : zip(blocks, clones)) {
      if (const unsigned next = points_.lookup(block->getSingleSuccessor())) {
        suspend(*clone, next);
        region.successors.push_back(next);
      }
    }
    builder_.SetInsertPoint(entry);
    builder_.CreateBr(clones.front());
    region.function = region_;
  }

private:
  SetVector<BasicBlock*> find_blocks(BasicBlock& start) const {
    SetVector<BasicBlock*> blocks;
    blocks.insert(&start);
    for (std::size_t next = 0; next < blocks.size(); ++next)
      for (BasicBlock* successor : successors(blocks[next]))
        if (!points_.contains(successor))
          blocks.insert(successor);
    return blocks;
  }

  void suspend(BasicBlock& block, unsigned next) {
    if (!next_region_) {
      start_block("suspend");
      next_region_ = builder_.CreatePHI(builder_.getInt32Ty(), 0);
      emit_marker(builder_, Marker::Suspend, builder_.getVoidTy(), next_region_);
      builder_.CreateRetVoid();
    }
    block.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&block);
    for (const unsigned slot : slots_.live_into[next])
      emit_marker(builder_, Marker::Save, builder_.getVoidTy(),
                  {builder_.getInt32(slot), builder_.CreateLoad(type_of(slot), variable_of(slot))});
    builder_.CreateBr(next_region_->getParent());
    next_region_->addIncoming(builder_.getInt32(next), &block);
  }

  BasicBlock* start_block(StringRef name) {
    builder_.SetInsertPoint(BasicBlock::Create(region_->getContext(), name, region_));
    return builder_.GetInsertBlock();
  }

  Type* type_of(unsigned slot) const { return slots_.variables[slot]->getAllocatedType(); }
  Value* variable_of(unsigned slot) { return copies_[slots_.variables[slot]]; }

  const ResumePoints& points_;
  const Slots& slots_;
  IRBuilder<> builder_;
  Function* region_;
  ValueToValueMapTy copies_;
  PHINode* next_region_ = nullptr;
};

/// Removes each Save of a value that is still in its slot.
void drop_idle_saves(Function& region) {
  for (CallInst* save : ir::collect<CallInst>(region)) {
    if (marker_of(*save) != Marker::Save)
      continue;
    const Value* value = save->getArgOperand(1);
    if (marker_of(*value) == Marker::Restore && slot_of(cast<CallInst>(*value)) == slot_of(*save))
      save->eraseFromParent();
  }
}

void make_canonical(Function& region) {
  ir::run_passes(region, "mem2reg,instsimplify");
  drop_idle_saves(region);
  ir::run_passes(region, "simplifycfg,early-cse,loop-mssa(licm),adce");

  make_flow_canonical(region);
}

} // namespace

Regions::Regions(Function& kernel) {
  removeUnreachableBlocks(kernel);
  regions_.push_back({nullptr, Region::Start::Entry});
  ResumePoints points;
  for (const Region::Start start :
       {Region::Start::Barrier, Region::Start::Yield, Region::Start::Meet}) {
    for (CallInst* call : ir::collect<CallInst>(kernel)) {
      if (resume_point(*call) == start) {
        points[call->getParent()->splitBasicBlock(call)] = regions_.size();
        regions_.push_back({nullptr, start});
        call->eraseFromParent();
      }
    }
  }
  recompute_cheap_values(kernel, points);
  const Slots slots = demote_crossing_values(kernel, points);
  for (const AllocaInst* variable : slots.variables)
    slot_types_.push_back(variable->getAllocatedType());

  points.insert({&kernel.getEntryBlock(), 0});
  for (const auto& [start, number] : points) {
    RegionCloner(kernel, points, slots).clone(*start, number, regions_[number]);
    make_canonical(*regions_[number].function);
  }
}

Regions::~Regions() {
  for (const Region& region : regions_)
    region.function->eraseFromParent();
}

std::optional<Region::Start> resume_point(const Instruction& instruction) {
  if (ir::is_barrier(instruction))
    return Region::Start::Barrier;
  const std::optional<Marker> marker = marker_of(instruction);
  if (marker == Marker::Yield)
    return Region::Start::Yield;
  return marker == Marker::Meet ? std::optional(Region::Start::Meet) : std::nullopt;
}

CallInst* find_suspend(Function& region) {
  for (Instruction& instruction : instructions(region))
    if (marker_of(instruction) == Marker::Suspend)
      return cast<CallInst>(&instruction);
  return nullptr;
}

} // namespace heddle::cpu

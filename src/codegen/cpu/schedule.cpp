#include "codegen/cpu/schedule.h"

#include "codegen/cpu/linearise.h"
#include "codegen/cpu/meeting_place.h"
#include "codegen/cpu/slot_storage.h"
#include "codegen/cpu/widen.h"
#include "codegen/host/context.h"
#include <llvm/Support/SaveAndRestore.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

/// The parameters of a host::BlockEntry.
enum EntryParameter : std::uint8_t { EntryBlock, EntryArguments, EntryShared, EntryScratch };

/// No thread ever resumes at the entry, so its number stands for having exited.
constexpr unsigned exited = 0;

Function* declare_entry(Function& kernel) {
  LLVMContext& context = kernel.getContext();
  const SmallVector<Type*> parameters(4, PointerType::getUnqual(context));
  Function* entry = Function::Create(FunctionType::get(Type::getVoidTy(context), parameters, false),
                                     GlobalValue::ExternalLinkage, "block", kernel.getParent());
  entry->setDoesNotThrow();
  entry->setSubprogram(kernel.getSubprogram());
  kernel.setSubprogram(nullptr);

  entry->addParamAttrs(EntryArguments, AttrBuilder(context, kernel.getAttributes().getParamAttrs(
                                                                host::ArgumentsParameter)));
  entry->addDereferenceableParamAttr(EntryBlock, sizeof(host::Block));
  entry->addParamAttr(EntryBlock,
                      Attribute::getWithAlignment(context, Align(alignof(host::Block))));
  for (const unsigned parameter : {EntryShared, EntryScratch}) {
    entry->addParamAttr(parameter, Attribute::NoAlias);
    entry->addParamAttr(parameter,
                        Attribute::getWithAlignment(context, Align(host::block_memory_alignment)));
  }
  for (auto [argument, name] :
       zip(entry->args(), std::array{"block", "arguments", "shared", "scratch"}))
    argument.setName(name);
  return entry;
}

class Scheduler {
public:
  Scheduler(host::Kernel& kernel, const Regions& regions, const Shapes& shapes, Function& entry)
      : regions_(regions.all()), entry_(entry),
        gang_(kernel, shapes, *BasicBlock::Create(entry.getContext(), "entry", &entry)),
        slots_(gang_, regions.slot_types()),
        gang_count_(shapes.layout().emit_gang_count(gang_, entry.getArg(EntryBlock))) {
    if (regions_.back().start == Region::Start::Meet)
      meeting_place_.emplace(gang_);
  }

  void run_in_step() {
    const bool tracks_exits = *max_element(losses_) != Level::Block;
    AllocaInst* alive = add_gang_array(gang_.getIntNTy(gang_.width()));
    Value* next = gang_.add_variable(gang_.getInt32Ty());
    SmallVector<BasicBlock*> starts;
    for (const Region& region : regions_)
      starts.push_back(gang_.add_block(region.function->getName()));
    BasicBlock* done = gang_.add_block("done");
    gang_.CreateBr(starts.front());

    for (const auto [region, start] : enumerate(starts)) {
      gang_.SetInsertPoint(start);
      if (regions_[region].start == Region::Start::Yield)
        note_poll();
      gang_.CreateStore(gang_.getInt32(exited), next);
      const bool records_exits = tracks_exits && (region == 0 || loses_threads(region));
      slots_.begin_region();
      for_each_gang([&, region = region] {
        Value* bits = element(alive);
        Value* lanes = full_mask();
        if (losses_[region] != Level::Block)
          lanes = gang_.CreateBitCast(gang_.CreateLoad(gang_.getIntNTy(gang_.width()), bits),
                                      gang_.mask_type());
        if (records_exits)
          gang_.CreateStore(gang_.getIntN(gang_.width(), 0), bits);
        run_region(region, lanes, [&](Value& successor) {
          gang_.CreateStore(gang_.base(successor), next);
          if (records_exits)
            gang_.CreateStore(gang_.bits(gang_.mask()), bits);
        });
      });
      SwitchInst* jump = gang_.CreateSwitch(gang_.CreateLoad(gang_.getInt32Ty(), next), done);
      for (const unsigned successor : regions_[region].successors)
        jump->addCase(gang_.getInt32(successor), starts[successor]);
    }
    gang_.SetInsertPoint(done);
    gang_.CreateRetVoid();
  }

  /// Each lane has its own resume point. In a round, each gang runs the regions at which its lanes
  /// are ready: those after a barrier only when no lane of the block is anywhere else.
  void run_independently() {
    Type* points_type = gang_.widen(gang_.getInt16Ty());
    AllocaInst* all_points = add_gang_array(points_type);
    Value* polled = gang_.add_variable(gang_.getInt1Ty());
    const auto points = [&] { return gang_.CreateLoad(points_type, element(all_points)); };
    const auto set_points = [&](Value* lanes, Value* regions) {
      gang_.CreateStore(gang_.blend(lanes, regions, points()), element(all_points));
    };
    const auto run = [&](unsigned region, Value* lanes) {
      if (regions_[region].start == Region::Start::Yield)
        gang_.CreateStore(gang_.getTrue(), polled);
      run_lanes(region, is_whole(region) ? full_mask() : lanes, [&](Value& successor) {
        set_points(gang_.mask(), gang_.CreateTrunc(gang_.vector(successor), points_type));
      });
    };

    for_each_gang([&] {
      gang_.CreateStore(ConstantInt::get(points_type, exited), element(all_points));
      run(0, full_mask());
    });
    BasicBlock* round = gang_.add_block("round");
    gang_.CreateBr(round);
    gang_.SetInsertPoint(round);
    // Whatever the lanes were polling may have changed.
    gang_.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    gang_.CreateStore(gang_.getFalse(), polled);
    Value* highest = gang_.add_variable(points_type);
    gang_.CreateStore(ConstantInt::get(points_type, exited), highest);
    for_each_gang([&] {
      gang_.CreateStore(gang_.CreateBinaryIntrinsic(Intrinsic::umax, points(),
                                                    gang_.CreateLoad(points_type, highest)),
                        highest);
    });
    Value* last = gang_.CreateIntMaxReduce(gang_.CreateLoad(points_type, highest));
    BasicBlock* work = gang_.add_block("work");
    BasicBlock* done = gang_.add_block("done");
    gang_.CreateCondBr(gang_.CreateIsNull(last), done, work);

    gang_.SetInsertPoint(work);
    Value* first_yield = gang_.getInt16(first_region(Region::Start::Yield));
    Value* first_ready =
        gang_.CreateSelect(gang_.CreateICmpUGE(last, first_yield), first_yield, gang_.getInt16(1));
    for_each_gang([&] {
      Value* ready = gang_.CreateICmpUGE(
          meeting_place_ ? hold_back_early_lanes(points()) : points(), gang_.splat(first_ready));
      for_each_point(gang_.bits(ready), element(all_points), run);
    });
    gang_.choose(
        gang_.CreateLoad(gang_.getInt1Ty(), polled),
        [&]() -> Value* {
          note_poll();
          return nullptr;
        },
        []() -> Value* { return nullptr; });
    gang_.CreateBr(round);
    gang_.SetInsertPoint(done);
    gang_.CreateRetVoid();
  }

private:
  void note_poll() {
    host::call_service(gang_, entry_.getArg(EntryBlock), offsetof(host::Services, note_poll),
                       gang_.getVoidTy(), {});
  }

  /// Takes the lanes that are `ready` from their resume points, and runs those of each together.
  void for_each_point(Value* ready, Value* place, function_ref<void(unsigned, Value*)> run) {
    Value* left = gang_.add_variable(ready->getType());
    gang_.CreateStore(ready, left);
    // Each region reads the gang's index anew. Otherwise LLVM would hoist all that every region
    // derives from it to here.
    Value* index = gang_.add_variable(gang_.getInt32Ty());
    gang_.CreateStore(gang_index_, index, /*isVolatile=*/true);
    const SaveAndRestore outer_index(gang_index_);
    BasicBlock* next = gang_.add_block("next.point");
    BasicBlock* dispatch = gang_.add_block("dispatch");
    BasicBlock* after = gang_.add_block("points.done");
    gang_.CreateBr(next);
    gang_.SetInsertPoint(next);
    Value* remaining = gang_.CreateLoad(ready->getType(), left);
    gang_.CreateCondBr(gang_.CreateIsNull(remaining), after, dispatch);

    gang_.SetInsertPoint(dispatch);
    Value* first =
        gang_.CreateZExt(gang_.CreateBinaryIntrinsic(Intrinsic::cttz, remaining, gang_.getTrue()),
                         gang_.getInt64Ty());
    Value* point = gang_.CreateLoad(gang_.getInt16Ty(),
                                    gang_.CreateInBoundsGEP(gang_.getInt16Ty(), place, first));
    Value* points = gang_.CreateLoad(gang_.widen(point->getType()), place);
    Value* taken =
        gang_.shapes().step() == Level::Lane
            ? gang_.CreateAnd(remaining, gang_.bits(gang_.CreateICmpEQ(points, gang_.splat(point))))
            : remaining;
    gang_.CreateStore(gang_.CreateXor(remaining, taken), left);
    Value* cleared = ConstantInt::get(points->getType(), exited);
    gang_.CreateStore(
        taken == remaining
            ? cleared
            : gang_.blend(gang_.CreateBitCast(taken, gang_.mask_type()), cleared, points),
        place);
    SwitchInst* jump = gang_.CreateSwitch(point, next);
    for (const unsigned region : seq<unsigned>(1, regions_.size())) {
      BasicBlock* start = gang_.add_block(regions_[region].function->getName());
      jump->addCase(gang_.getInt16(region), start);
      gang_.SetInsertPoint(start);
      gang_index_ = gang_.CreateLoad(gang_.getInt32Ty(), index, /*isVolatile=*/true);
      run(region, gang_.CreateBitCast(taken, gang_.mask_type()));
      gang_.CreateBr(next);
    }
    gang_.SetInsertPoint(after);
  }

  /// Whether a gang comes to `region` with all its lanes or with none.
  bool is_whole(unsigned region) const {
    return losses_[region] != Level::Lane && gang_.shapes().step_into(region) != Level::Lane;
  }

  /// The number of the first region of this kind or a later one.
  unsigned first_region(Region::Start start) const {
    return count_if(regions_, [&](const Region& region) { return region.start < start; });
  }

  /// The gang's resume points, less those of lanes that must go on waiting in a meeting.
  Value* hold_back_early_lanes(Value* points) {
    const auto from = [&](Region::Start start) {
      return gang_.CreateICmpUGE(points, ConstantInt::get(points->getType(), first_region(start)));
    };
    Value* waiting = from(Region::Start::Meet);
    Value* released = meeting_place_->release(gang_index_, waiting,
                                              gang_.CreateXor(from(Region::Start::Yield), waiting));
    return gang_.blend(gang_.CreateXor(waiting, released),
                       ConstantInt::get(points->getType(), exited), points);
  }

  /// Whether some threads may exit in `region` while others go on.
  bool loses_threads(unsigned region) const {
    return gang_.shapes().survival(region) != Level::Block;
  }

  /// For each region, in what sets threads may have exited before it; Block if none may have.
  std::vector<Level> find_losses() const {
    std::vector<Level> losses(regions_.size(), Level::Block);
    for (bool changed = true; std::exchange(changed, false);) {
      for (const auto [number, region] : enumerate(regions_)) {
        const Level onward = std::max(losses[number], gang_.shapes().survival(number));
        for (const unsigned successor : region.successors)
          changed |= std::exchange(losses[successor], std::max(losses[successor], onward)) < onward;
      }
    }
    return losses;
  }

  Value* full_mask() const { return Constant::getAllOnesValue(gang_.mask_type()); }

  AllocaInst* add_gang_array(Type* type) {
    return gang_.add_variable(ArrayType::get(type, gang_.layout().max_gangs()));
  }

  Value* element(AllocaInst* gang_array) {
    return gang_.CreateInBoundsGEP(gang_array->getAllocatedType(), gang_array,
                                   {gang_.getInt32(0), gang_index_});
  }

  void for_each_gang(function_ref<void()> body) {
    BasicBlock* before = gang_.GetInsertBlock();
    BasicBlock* loop = gang_.add_block("gang");
    gang_.CreateBr(loop);
    gang_.SetInsertPoint(loop);
    PHINode* index = gang_.CreatePHI(gang_.getInt32Ty(), 2, "gang");
    gang_index_ = index;
    body();
    Value* next = gang_.CreateAdd(gang_index_, gang_.getInt32(1), "", true, true);
    index->addIncoming(gang_.getInt32(0), before);
    index->addIncoming(next, gang_.GetInsertBlock());
    BasicBlock* after = gang_.add_block("gangs.done");
    gang_.CreateCondBr(gang_.CreateICmpULT(next, gang_count_), loop, after);
    gang_.SetInsertPoint(after);
  }

  /// Runs a region for those `lanes` of the current gang, if there are any.
  void run_region(unsigned region, Value* lanes, function_ref<void(Value&)> suspend) {
    const auto run = [&]() -> Value* {
      run_lanes(region, is_whole(region) ? full_mask() : lanes, suspend);
      return nullptr;
    };
    gang_.choose(gang_.any(lanes), run, []() -> Value* { return nullptr; });
  }

  void run_lanes(unsigned region, Value* lanes, function_ref<void(Value&)> suspend) {
    Function& function = *regions_[region].function;
    gang_.define(*function.getArg(host::ArgumentsParameter), {entry_.getArg(EntryArguments)});
    gang_.define(*function.getArg(host::BlockParameter), {entry_.getArg(EntryBlock)});
    gang_.define(*function.getArg(host::SharedParameter), {entry_.getArg(EntryShared)});
    gang_.set_mask(lanes);
    linearise(gang_, region, [&](CallInst& marker) { lower_marker(marker, suspend); });
  }

  void lower_marker(CallInst& marker, function_ref<void(Value&)> suspend) {
    switch (marker_of(marker).value_or(Marker::Yield)) {
    case Marker::Gang: return gang_.define(marker, {gang_index_});
    case Marker::Row:
      return gang_.define(marker, Parts(map_range(seq(gang_.layout().rows), [&](unsigned row) {
                            return gang_.getInt32(row);
                          })));
    case Marker::Column: return gang_.define(marker, {gang_.getInt32(0)});
    case Marker::Scratch: return gang_.define(marker, {entry_.getArg(EntryScratch)});
    case Marker::Restore: return slots_.restore(marker, gang_index_);
    case Marker::Save: return slots_.save(marker, gang_index_);
    case Marker::Suspend: return suspend(*marker.getArgOperand(0));
    case Marker::Post: return meeting_place_->post(marker, gang_index_);
    case Marker::Collect: return gang_.define(marker, {meeting_place_->collect(gang_index_)});
    case Marker::Prefetch: return widen_prefetch(gang_, marker);
    case Marker::Leader:
      return gang_.define(marker, {gang_.first_lane_of(*marker.getArgOperand(0))});
    case Marker::InStep:
    case Marker::Yield:
    case Marker::Meet: HEDDLE_UNREACHABLE("an earlier stage has left a marker within a region");
    }
  }

  ArrayRef<Region> regions_;
  Function& entry_;
  GangBuilder gang_;
  SlotStorage slots_;
  std::vector<Level> losses_ = find_losses();
  std::optional<MeetingPlace> meeting_place_;
  Value* gang_count_;
  Value* gang_index_ = nullptr;
};

} // namespace

void schedule_regions(host::Kernel& kernel, const Regions& regions, const Shapes& shapes) {
  Function* entry = declare_entry(kernel.function());
  Scheduler scheduler(kernel, regions, shapes, *entry);
  if (shapes.step() == Level::Block)
    scheduler.run_in_step();
  else
    scheduler.run_independently();
}

} // namespace heddle::cpu

#include "codegen/cpu/schedule.h"

#include "codegen/cpu/linearise.h"
#include "codegen/cpu/meetings.h"
#include "codegen/cpu/slot_storage.h"
#include "codegen/host/context.h"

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
    const std::vector<bool> ragged = find_ragged_regions();
    const bool tracks_exits = is_contained(ragged, true);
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
        if (ragged[region])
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

  void run_independently() {
    Type* points_type = gang_.widen(gang_.getInt16Ty());
    AllocaInst* upcoming = add_gang_array(points_type);
    AllocaInst* current = add_gang_array(points_type);
    const auto point = [&](unsigned region) { return ConstantInt::get(points_type, region); };
    const auto set_upcoming = [&](Value* lanes, Value* points) {
      Value* place = element(upcoming);
      gang_.CreateStore(gang_.blend(lanes, points, gang_.CreateLoad(points_type, place)), place);
    };
    const auto sweep = [&](unsigned region) {
      slots_.begin_region();
      for_each_gang([&] {
        Value* lanes = full_mask();
        if (region != 0)
          lanes =
              gang_.CreateICmpEQ(gang_.CreateLoad(points_type, element(current)), point(region));
        set_upcoming(lanes, point(exited));
        run_region(region, lanes, [&](Value& successor) {
          set_upcoming(gang_.mask(), gang_.CreateTrunc(gang_.vector(successor), points_type));
        });
      });
    };
    const auto sweep_all = [&](Region::Start start) -> Value* {
      for (const auto [number, region] : enumerate(regions_))
        if (region.start == start)
          sweep(number);
      return nullptr;
    };

    sweep(0);
    BasicBlock* round = gang_.add_block("round");
    gang_.CreateBr(round);
    gang_.SetInsertPoint(round);
    // Whatever the lanes were polling may have changed.
    gang_.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    Value* highest = gang_.add_variable(points_type);
    gang_.CreateStore(point(exited), highest);
    for_each_gang([&] {
      Value* points = gang_.CreateLoad(points_type, element(upcoming));
      gang_.CreateStore(meeting_place_ ? hold_back_early_lanes(points) : points, element(current));
      gang_.CreateStore(gang_.CreateBinaryIntrinsic(Intrinsic::umax, points,
                                                    gang_.CreateLoad(points_type, highest)),
                        highest);
    });
    Value* last = gang_.CreateIntMaxReduce(gang_.CreateLoad(points_type, highest));
    BasicBlock* work = gang_.add_block("work");
    BasicBlock* done = gang_.add_block("done");
    gang_.CreateCondBr(gang_.CreateIsNull(last), done, work);

    gang_.SetInsertPoint(work);
    gang_.choose(
        gang_.CreateICmpUGE(last, gang_.getInt16(first_region(Region::Start::Yield))),
        [&] {
          if (first_region(Region::Start::Yield) != first_region(Region::Start::Meet))
            note_poll();
          sweep_all(Region::Start::Yield);
          return sweep_all(Region::Start::Meet);
        },
        [&] { return sweep_all(Region::Start::Barrier); });
    gang_.CreateBr(round);
    gang_.SetInsertPoint(done);
    gang_.CreateRetVoid();
  }

private:
  void note_poll() {
    host::call_service(gang_, entry_.getArg(EntryBlock), offsetof(host::Services, note_poll),
                       gang_.getVoidTy(), {});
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

  /// The regions that may start with some threads gone.
  std::vector<bool> find_ragged_regions() const {
    SetVector<unsigned> found;
    for (const auto [number, region] : enumerate(regions_))
      if (loses_threads(number))
        found.insert_range(region.successors);
    for (std::size_t next = 0; next < found.size(); ++next)
      found.insert_range(regions_[found[next]].successors);
    std::vector<bool> ragged(regions_.size());
    for (const unsigned region : found)
      ragged[region] = true;
    return ragged;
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
    gang_index_ = gang_.CreatePHI(gang_.getInt32Ty(), 2, "gang");
    body();
    Value* next = gang_.CreateAdd(gang_index_, gang_.getInt32(1), "", true, true);
    gang_index_->addIncoming(gang_.getInt32(0), before);
    gang_index_->addIncoming(next, gang_.GetInsertBlock());
    BasicBlock* after = gang_.add_block("gangs.done");
    gang_.CreateCondBr(gang_.CreateICmpULT(next, gang_count_), loop, after);
    gang_.SetInsertPoint(after);
  }

  /// Runs a region for those `lanes` of the current gang, if there are any.
  void run_region(unsigned region, Value* lanes, function_ref<void(Value&)> suspend) {
    Function& function = *regions_[region].function;
    gang_.define(*function.getArg(host::ArgumentsParameter), {entry_.getArg(EntryArguments)});
    gang_.define(*function.getArg(host::BlockParameter), {entry_.getArg(EntryBlock)});
    gang_.define(*function.getArg(host::SharedParameter), {entry_.getArg(EntryShared)});
    const auto run = [&]() -> Value* {
      gang_.set_mask(lanes);
      linearise(gang_, region, [&](CallInst& marker) { lower_marker(marker, suspend); });
      return nullptr;
    };
    gang_.choose(gang_.any(lanes), run, []() -> Value* { return nullptr; });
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
    case Marker::Yield:
    case Marker::Meet: HEDDLE_UNREACHABLE("a resume point within a region");
    }
  }

  ArrayRef<Region> regions_;
  Function& entry_;
  GangBuilder gang_;
  SlotStorage slots_;
  std::optional<MeetingPlace> meeting_place_;
  Value* gang_count_;
  PHINode* gang_index_ = nullptr;
};

} // namespace

Function* schedule_regions(host::Kernel& kernel, const Regions& regions, const Shapes& shapes) {
  Function* entry = declare_entry(kernel.function());
  Scheduler scheduler(kernel, regions, shapes, *entry);
  if (shapes.step() == Level::Block)
    scheduler.run_in_step();
  else
    scheduler.run_independently();
  return entry;
}

} // namespace heddle::cpu

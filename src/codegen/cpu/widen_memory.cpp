#include "codegen/cpu/access.h"
#include "codegen/cpu/widen.h"

#include "codegen/cpu/advice.h"
#include "codegen/cpu/indexed_address.h"
#include "codegen/cpu/memory_space.h"
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/VectorUtils.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

/// Widens one load or store. Its functions give the loaded value, or null for a store.
class MemoryWidener {
public:
  MemoryWidener(GangBuilder& gang, Instruction& instruction)
      : gang_(gang), instruction_(instruction), address_(*getLoadStorePointerOperand(&instruction)),
        stored_(isa<StoreInst>(instruction) ? instruction.getOperand(0) : nullptr),
        type_(getLoadStoreType(&instruction)), access_(Access::of(instruction, gang.shapes())),
        bytes_(instruction.getDataLayout().getTypeStoreSize(type_)),
        alignment_(commonAlignment(getLoadStoreAlignment(&instruction), bytes_)),
        costs_(
            gang.kernel().target().machine().getTargetTransformInfo(*instruction.getFunction())) {}

  Parts emit() {
    if (access_.is_guess)
      return {guessed()};
    switch (access_.kind) {
    case Access::Kind::Uniform: return stored_ ? Parts{store_last_lane()} : load_uniform();
    case Access::Kind::PerRow: return load_rows(row_addresses());
    case Access::Kind::Spaced: return {spaced(row_addresses())};
    case Access::Kind::Scattered:
      remark(stored_ ? "this store is a scatter" : "this load is a gather");
      return {scattered()};
    case Access::Kind::Transposed: return {widen_bundle(gang_, instruction_)};
    case Access::Kind::LaneByLane:
      gang_.kernel().remark(instruction_, "this access runs lane by lane",
                            advice::operation_by_lanes);
      return {widen_lane_by_lane(gang_, instruction_)};
    }
    HEDDLE_UNREACHABLE("unknown kind of access");
  }

private:
  unsigned columns() const { return gang_.layout().columns; }
  Parts row_addresses() { return gang_.parts(address_, {Level::Row}); }
  void remark(const char* text) {
    gang_.kernel().remark(instruction_, text, advice::scattered_access);
  }

  Parts load_uniform() {
    return in_own_shape({emit_copy(gang_, instruction_, gang_.base(address_))});
  }

  /// Analysis may have settled on a less uniform shape for the result than for its address.
  Parts in_own_shape(Parts scalars) {
    const Shape shape = gang_.shapes().of(instruction_);
    if (shape.is_varying() && scalars.size() == 1)
      return {gang_.splat(scalars.front())};
    if (shape.is_varying())
      return {splat_rows(scalars)};
    scalars.resize(gang_.part_count(shape), scalars.front());
    return scalars;
  }

  Value* splat_rows(Parts scalars) {
    for (Value*& scalar : scalars)
      scalar = gang_.CreateVectorSplat(columns(), scalar);
    return gang_.join_rows(scalars);
  }

  /// When all lanes store to one address, the last one's value stays.
  Value* store_last_lane() {
    Value* value = nullptr;
    if (gang_.shapes().of(*stored_).is_uniform()) {
      value = gang_.base(*stored_);
    } else if (VectorType::isValidElementType(type_)) {
      Value* off_at_end =
          gang_.CreateBinaryIntrinsic(Intrinsic::ctlz, gang_.bits(gang_.mask()), gang_.getTrue());
      value = gang_.CreateExtractElement(
          gang_.vector(*stored_),
          gang_.CreateSub(ConstantInt::get(off_at_end->getType(), gang_.width() - 1), off_at_end));
    } else {
      return widen_lane_by_lane(gang_, instruction_);
    }
    emit_copy(gang_, instruction_, {value, gang_.base(address_)});
    return nullptr;
  }

  /// Somewhere that lanes which are off may read.
  Value* harmless_address() {
    return gang_.CreateAddrSpaceCast(gang_.add_variable(type_), address_.getType());
  }

  Parts load_row_scalars(const Parts& addresses) {
    Parts scalars;
    for (auto [row, address] : enumerate(addresses)) {
      Value* safe = gang_.is_full() || addresses.size() == 1
                        ? address
                        : gang_.CreateSelect(gang_.any(gang_.row_of(gang_.mask(), row)), address,
                                             harmless_address());
      auto* load = cast<LoadInst>(emit_copy(gang_, instruction_, safe));
      load->setAlignment(load->isAtomic() ? load->getAlign() : alignment_);
      scalars.push_back(load);
    }
    return scalars;
  }

  Parts load_rows(const Parts& addresses) { return in_own_shape(load_row_scalars(addresses)); }

  Value* spaced(const Parts& addresses) {
    const auto by_rows = [&](Value* mask) -> Value* {
      Value* values = stored_ ? gang_.vector(*stored_) : nullptr;
      Parts rows;
      for (auto [row, address] : enumerate(addresses))
        rows.push_back(spaced_row(address, gang_.row_of(mask, row),
                                  stored_ ? gang_.row_of(values, row) : nullptr));
      return stored_ ? nullptr : gang_.join_rows(rows);
    };
    const auto by_lanes = [&] {
      return stored_ ? widen_lane_by_lane(gang_, instruction_) : scattered();
    };
    const bool is_maskable = costs_.isLegalMaskedLoad(gang_.widen(type_), alignment_, 0);
    // Without mask registers, a masked store takes as long as storing each of its elements.
    if (stored_ && access_.spacing > 1 && !may_store_back() &&
        !(is_maskable && has_mask_registers()))
      return by_lanes();
    if (is_maskable || may_store_back())
      return by_rows(gang_.mask());
    return gang_.choose(
        gang_.all(gang_.mask()),
        [&] { return by_rows(Constant::getAllOnesValue(gang_.mask_type())); }, by_lanes, true);
  }

  bool has_mask_registers() const {
    return gang_.kernel().target().vector_unit() == host::VectorUnit::Avx512;
  }

  /// Whether what the lanes that are off would reach may be read, and written back unchanged. Only
  /// this worker uses a block's shared memory, which has margins; and some lane is on.
  bool may_store_back() const {
    return !has_mask_registers() && gang_.layout().rows == 1 &&
           space_of(address_) == MemorySpace::Shared;
  }

  /// Accesses the span of memory that one row covers, through shuffles between lanes and elements.
  Value* spaced_row(Value* address, Value* mask, Value* values) {
    const int last = static_cast<int>(columns()) - 1;
    const int origin = access_.spacing < 0 ? last : 0;
    if (origin != 0)
      address = gang_.CreateGEP(type_, address, gang_.getInt64(-origin));
    const unsigned elements = std::abs(access_.spacing) * columns();
    SmallVector<int> element_of_lane;
    SmallVector<int> lane_of_element(elements, last + 1);
    for (int lane = 0; lane <= last; ++lane) {
      element_of_lane.push_back(origin + (lane * access_.spacing));
      lane_of_element[element_of_lane.back()] = lane;
    }
    const auto spread = [&](Value* lanes, Value* gaps) {
      return access_.spacing == 1 ? lanes : gang_.CreateShuffleVector(lanes, gaps, lane_of_element);
    };

    Type* span_type = FixedVectorType::get(type_, elements);
    const auto load_span = [&] {
      return gang_.CreateFreeze(gang_.CreateAlignedLoad(span_type, address, alignment_));
    };
    Value* wanted = spread(mask, Constant::getNullValue(mask->getType()));
    if (values) {
      values = spread(values, PoisonValue::get(values->getType()));
      if (GangBuilder::is_full(wanted))
        gang_.CreateAlignedStore(values, address, alignment_);
      else if (may_store_back())
        gang_.CreateAlignedStore(gang_.CreateSelect(wanted, values, load_span()), address,
                                 alignment_);
      else
        gang_.CreateMaskedStore(values, address, alignment_, wanted);
      return nullptr;
    }
    if (GangBuilder::is_full(mask))
      return load_full_row(address, element_of_lane);
    Value* span = may_store_back() ? load_span()
                                   : gang_.CreateMaskedLoad(span_type, address, alignment_, wanted);
    return access_.spacing == 1 ? span : gang_.CreateShuffleVector(span, element_of_lane);
  }

  /// The gaps between lanes may be read, but nothing after the last lane's element. So the second
  /// half of the span is loaded from a little earlier.
  Value* load_full_row(Value* address, SmallVector<int> element_of_lane) {
    const auto load = [&](int first, unsigned count) {
      return gang_.CreateAlignedLoad(FixedVectorType::get(type_, count),
                                     gang_.CreateGEP(type_, address, gang_.getInt64(first)),
                                     alignment_);
    };
    if (access_.spacing == 1)
      return load(0, columns());
    if (access_.spacing == -1)
      return gang_.CreateVectorReverse(load(0, columns()));
    const int half = access_.spacing * static_cast<int>(columns()) / 2;
    const int overhang = access_.spacing - 1;
    for (int& element : element_of_lane)
      element += element >= half ? overhang : 0;
    Value* front = load(0, half);
    return gang_.CreateShuffleVector(front, load(half - overhang, half), element_of_lane);
  }

  Value* scattered() {
    const bool is_narrow = bytes_ < 4;
    Type* wide = gang_.widen(is_narrow && !stored_ ? gang_.getInt32Ty() : type_);
    if (stored_ ? !costs_.isLegalMaskedScatter(wide, alignment_)
                : !costs_.isLegalMaskedGather(wide, Align(4)))
      return widen_lane_by_lane(gang_, instruction_);
    const std::optional<IndexedAddress> indexed = IndexedAddress::of(gang_, address_);
    if (is_narrow)
      return indexed && alignment_ >= bytes_ && indexed->scale <= 4 &&
                     gang_.shapes().is_in_small_object(address_)
                 ? gather_within_words(*indexed)
                 : widen_lane_by_lane(gang_, instruction_);
    Value* addresses = indexed ? indexed->at(gang_, indexed->indices) : gang_.vector(address_);
    if (!stored_)
      return gang_.CreateMaskedGather(wide, addresses, alignment_, gang_.mask());
    gang_.CreateMaskedScatter(gang_.vector(*stored_), addresses, alignment_, gang_.mask());
    return nullptr;
  }

  /// No processor gathers bytes, but the aligned word around one is always in the same page.
  Value* gather_within_words(const IndexedAddress& indexed) {
    Value* skew = gang_.CreateAnd(gang_.CreatePtrToInt(indexed.base, gang_.getInt64Ty()), 3);
    const IndexedAddress words{gang_.CreatePtrAdd(indexed.base, gang_.CreateNeg(skew)), nullptr, 4};
    Value* offsets = gang_.CreateAdd(gang_.CreateShl(indexed.indices, Log2_32(indexed.scale)),
                                     gang_.splat(gang_.CreateTrunc(skew, gang_.getInt32Ty())));
    Value* found = gang_.CreateMaskedGather(
        offsets->getType(), words.at(gang_, gang_.CreateAShr(offsets, 2)), Align(4), gang_.mask());
    found = gang_.CreateLShr(found, gang_.CreateShl(gang_.CreateAnd(offsets, 3), 3));
    return gang_.CreateBitCast(gang_.CreateTrunc(found, gang_.widen(gang_.getIntNTy(8 * bytes_))),
                               gang_.widen(type_));
  }

  Value* guessed() {
    remark(access_.kind == Access::Kind::PerRow
               ? "this load is tested for a common address, and is otherwise a gather"
               : "this access is tested for contiguity, and is otherwise a gather or a scatter");
    const std::int64_t stride = access_.spacing * bytes_;
    std::optional<IndexedAddress> indexed = IndexedAddress::of(gang_, address_);
    if (indexed && (stride % indexed->scale != 0 || !gang_.shapes().is_in_small_object(address_)))
      indexed.reset();
    Value* actual = gang_.CreateFreeze(indexed ? indexed->indices : gang_.vector(address_));
    Parts starts;
    Parts expected;
    for (const unsigned row : seq(gang_.layout().rows)) {
      Value* first = gang_.CreateExtractElement(actual, row * columns());
      starts.push_back(indexed ? indexed->at(gang_, first) : first);
      expected.push_back(
          indexed ? gang_.CreateAdd(gang_.CreateVectorSplat(columns(), first),
                                    gang_.steps(first->getType(), stride / indexed->scale))
                  : gang_.CreatePtrAdd(first, gang_.steps(gang_.getInt64Ty(), stride)));
    }
    Value* strays = gang_.where(gang_.CreateICmpNE(actual, gang_.join_rows(expected)));
    return gang_.choose(
        gang_.CreateNot(gang_.any(strays)),
        [&] {
          return access_.kind == Access::Kind::PerRow ? splat_rows(load_row_scalars(starts))
                                                      : spaced(starts);
        },
        [&] { return scattered(); }, true);
  }

  GangBuilder& gang_;
  Instruction& instruction_;
  Value& address_;
  Value* stored_;
  Type* type_;
  Access access_;
  std::int64_t bytes_;
  Align alignment_;
  TargetTransformInfo costs_;
};

} // namespace

Parts widen_load(GangBuilder& gang, LoadInst& load) { return MemoryWidener(gang, load).emit(); }

void widen_prefetch(GangBuilder& gang, CallInst& marker) {
  Value& address = *marker.getArgOperand(0);
  for (Value* row : gang.parts(address, gang.shapes().of(address)))
    gang.CreateIntrinsic(gang.getVoidTy(), Intrinsic::prefetch,
                         {gang.CreatePtrAdd(row, marker.getArgOperand(1)),
                          /*write=*/gang.getInt32(0), /*locality=*/gang.getInt32(3),
                          /*data=*/gang.getInt32(1)});
}

void widen_store(GangBuilder& gang, StoreInst& store) { MemoryWidener(gang, store).emit(); }

} // namespace heddle::cpu

// Each lane moves 16 bytes with one instruction. A register holds several lanes' bytes side by
// side, and transposing within its 16-byte parts is the cheapest shuffle that processors have.
#include "codegen/cpu/indexed_address.h"
#include "codegen/cpu/widen.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

Value* slice(GangBuilder& gang, Value* vector, unsigned first, unsigned count) {
  return gang.CreateShuffleVector(vector, createSequentialMask(first, count, 0));
}

/// Transposes the square of elements that N registers have in each of their parts.
Parts transpose_parts(GangBuilder& gang, Parts registers) {
  const unsigned side = registers.size();
  const unsigned elements = cast<FixedVectorType>(registers.front()->getType())->getNumElements();
  for (unsigned round = 1; round < side; round *= 2) {
    Parts zipped;
    for (const unsigned result : seq(side)) {
      SmallVector<int> picks;
      for (const unsigned element : seq(elements))
        picks.push_back(static_cast<int>((element % 2 * elements) + (element / side * side) +
                                         (result % 2 * side / 2) + (element % side / 2)));
      zipped.push_back(
          gang.CreateShuffleVector(registers[result / 2], registers[(result + side) / 2], picks));
    }
    registers = zipped;
  }
  return registers;
}

/// Lanes that are off get somewhere harmless.
SmallVector<Value*> lane_addresses(GangBuilder& gang, Value& address, Type* accessed) {
  const std::optional<IndexedAddress> indexed =
      gang.is_full() ? IndexedAddress::of(gang, address) : std::nullopt;
  Value* lanes = indexed ? indexed->indices : gang.vector(address);
  if (!gang.is_full())
    lanes = gang.blend(
        gang.mask(), lanes,
        gang.splat(gang.CreateAddrSpaceCast(gang.add_variable(accessed), address.getType())));
  return map_to_vector(seq(gang.width()), [&](unsigned lane) {
    Value* own = gang.CreateExtractElement(lanes, lane);
    return indexed ? indexed->at(gang, own) : own;
  });
}

} // namespace

Value* widen_bundle(GangBuilder& gang, Instruction& access) {
  auto* type = cast<FixedVectorType>(getLoadStoreType(&access));
  const unsigned members = type->getNumElements();
  const unsigned lanes =
      std::min(gang.width(), gang.kernel().target().vector_bits() / type->getScalarSizeInBits());
  const Align alignment = getLoadStoreAlignment(&access);
  const SmallVector<Value*> addresses =
      lane_addresses(gang, *getLoadStorePointerOperand(&access), type);

  if (auto* store = dyn_cast<StoreInst>(&access)) {
    Value* whole = gang.vector(*store->getValueOperand());
    for (unsigned first = 0; first < gang.width(); first += lanes) {
      const Parts by_lane = transpose_parts(
          gang, Parts(map_range(seq(members), [&](unsigned member) {
            return slice(gang, gang.CreateExtractValue(whole, member), first, lanes);
          })));
      for (const unsigned lane : seq(lanes))
        gang.CreateAlignedStore(
            slice(gang, by_lane[lane % members], lane / members * members, members),
            addresses[first + lane], alignment);
    }
    return nullptr;
  }

  SmallVector<Parts, 4> by_member(members);
  for (unsigned first = 0; first < gang.width(); first += lanes) {
    SmallVector<Parts, 4> loaded(members);
    for (const unsigned lane : seq(lanes))
      loaded[lane % members].push_back(
          gang.CreateAlignedLoad(type, addresses[first + lane], alignment));
    const Parts registers(
        map_range(loaded, [&](const Parts& parts) { return gang.join_rows(parts); }));
    for (auto [pieces, piece] : zip(by_member, transpose_parts(gang, registers)))
      pieces.push_back(piece);
  }
  Value* whole = PoisonValue::get(gang.widen(type));
  for (const auto [member, pieces] : enumerate(by_member))
    whole = gang.CreateInsertValue(whole, gang.join_rows(pieces), member);
  return whole;
}

} // namespace heddle::cpu

#include "codegen/cpu/indexed_address.h"

#include "codegen/cpu/shape_rules.h"

#include <numeric>

namespace heddle::cpu {

using namespace llvm;

namespace {

constexpr std::int64_t largest_scale = 8;

/// A chain of getelementptrs, as root + offset + the sum of terms.
struct AddressSum {
  Value* root = nullptr;
  APInt offset{64, 0};
  SmallMapVector<Value*, APInt, 4> terms;
  bool stays_near_root = true;
};

std::optional<AddressSum> find_uniform_root(Value& address, const Shapes& shapes) {
  AddressSum sum{.root = &address};
  while (!shapes.of(*sum.root).is_uniform()) {
    auto* step = dyn_cast<GetElementPtrInst>(sum.root);
    if (!step || !step->collectOffset(step->getDataLayout(), 64, sum.terms, sum.offset))
      return std::nullopt;
    sum.stays_near_root &= is_near_object(*step);
    sum.root = step->getPointerOperand();
  }
  return sum;
}

bool fits_signed_word(const Value& index) {
  const auto* extension = dyn_cast<CastInst>(&index);
  if (!isa<SExtInst, ZExtInst>(index))
    return false;
  const unsigned bits = extension->getSrcTy()->getIntegerBitWidth();
  return bits < 32 || (bits == 32 && (isa<SExtInst>(index) || extension->hasNonNeg()));
}

} // namespace

std::optional<IndexedAddress> IndexedAddress::of(GangBuilder& gang, Value& address) {
  const Shapes& shapes = gang.shapes();
  if (const Shape shape = shapes.of(address);
      shape.level <= Level::Gang && isInt<24>(shape.stride)) {
    const std::int64_t scale = std::gcd(shape.stride, largest_scale);
    const Parts rows(gang.layout().rows, gang.steps(gang.getInt32Ty(), shape.stride / scale));
    return IndexedAddress{gang.base(address), gang.join_rows(rows), static_cast<unsigned>(scale)};
  }

  const std::optional<AddressSum> sum = find_uniform_root(address, shapes);
  if (!sum)
    return std::nullopt;
  const auto is_uniform = [&](const auto& term) { return shapes.of(*term.first).is_uniform(); };
  const auto by_lane = to_vector(make_filter_range(sum->terms, std::not_fn(is_uniform)));
  std::int64_t scale = largest_scale;
  for (const auto& [index, factor] : by_lane)
    scale = std::gcd(scale, factor.getSExtValue());
  const bool is_exact =
      by_lane.size() == 1 && by_lane[0].second == scale && fits_signed_word(*by_lane[0].first);
  if (!is_exact && !(sum->stays_near_root && shapes.is_in_small_object(address)))
    return std::nullopt;

  Value* offset = gang.getInt(sum->offset);
  for (const auto& [index, factor] : make_filter_range(sum->terms, is_uniform))
    offset =
        gang.CreateAdd(gang.CreateMul(gang.CreateSExtOrTrunc(gang.base(*index), gang.getInt64Ty()),
                                      gang.getInt(factor)),
                       offset);
  Type* words = gang.widen(gang.getInt32Ty());
  Value* indices = Constant::getNullValue(words);
  for (const auto& [index, factor] : by_lane)
    indices = gang.CreateAdd(gang.CreateMul(gang.CreateSExtOrTrunc(gang.vector(*index), words),
                                            ConstantInt::get(words, factor.sdiv(scale).trunc(32))),
                             indices);
  return IndexedAddress{gang.CreatePtrAdd(gang.base(*sum->root), offset), indices,
                        static_cast<unsigned>(scale)};
}

} // namespace heddle::cpu

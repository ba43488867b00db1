#include "codegen/cpu/access.h"

#include "codegen/cpu/likely_stride.h"

namespace heddle::cpu {

using namespace llvm;

Access Access::of(const Instruction& load_or_store, const Shapes& shapes) {
  const Value& address = *getLoadStorePointerOperand(&load_or_store);
  const Shape shape = shapes.of(address);
  const bool is_load = isa<LoadInst>(load_or_store);
  if (shape.is_uniform())
    return {Kind::Uniform};
  if (shape.is_flat())
    return {is_load ? Kind::PerRow : Kind::LaneByLane};

  Type* type = getLoadStoreType(&load_or_store);

  const std::int64_t bits = load_or_store.getDataLayout().getTypeSizeInBits(type);
  const bool is_bundle = type->isVectorTy() && bits == 128 && type->getScalarSizeInBits() >= 32 &&
                         type->isIntOrIntVectorTy() && !load_or_store.isVolatile();
  if (is_bundle && shapes.layout().width() >= 4)
    return {Kind::Transposed};
  if (load_or_store.isAtomic() || !VectorType::isValidElementType(type) ||
      !is_contained({8, 16, 32, 64}, bits))
    return {Kind::LaneByLane};

  const std::optional<std::int64_t> stride = likely_stride(address, shapes);
  const bool is_guess = shape.is_varying();
  if (stride == 0 && is_load)
    return {Kind::PerRow, 0, is_guess};
  // Beyond this, a wide access moves so much that is not wanted that a gather is better.
  constexpr std::int64_t widest_spacing = 4;
  const std::int64_t bytes = bits / 8;
  if (stride && *stride != 0 && *stride % bytes == 0 && *stride >= -bytes &&
      *stride <= widest_spacing * bytes)
    return {Kind::Spaced, static_cast<int>(*stride / bytes), is_guess};
  return {Kind::Scattered};
}

} // namespace heddle::cpu

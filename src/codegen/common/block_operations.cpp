#include "codegen/common/block_operations.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace heddle::codegen {
namespace {

/// The size of the first scalar of the local variable that `address` lies in, if it is in one.
std::optional<std::uint64_t> local_element_bytes(const Value* address) {
  const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(address));
  if (!variable)
    return std::nullopt;
  Type* type = variable->getAllocatedType();
  while (type->getNumContainedTypes() != 0)
    type = type->getContainedType(0);
  return PowerOf2Ceil(
      std::max<std::uint64_t>(type->getScalarSizeInBits() / 8, type->isPointerTy() ? 8 : 1));
}

} // namespace

void expand_block_operation(MemIntrinsic& operation) {
  constexpr std::uint64_t most_unrolled = 32;
  const auto* length = dyn_cast<ConstantInt>(operation.getLength());
  if (!length || length->isZero() || operation.isVolatile())
    return;
  const std::uint64_t bytes = length->getZExtValue();
  const auto* transfer = dyn_cast<MemTransferInst>(&operation);

  // Pieces as wide as a local array's elements let its lanes be interleaved.
  std::optional<std::uint64_t> element = local_element_bytes(operation.getDest());
  Align alignment = commonAlignment(operation.getDestAlign().valueOrOne(), bytes);
  if (transfer) {
    alignment = std::min(alignment, transfer->getSourceAlign().valueOrOne());
    element = element ? element : local_element_bytes(transfer->getSource());
  }
  alignment = std::min({alignment, Align(8), Align(element.value_or(8))});
  const std::uint64_t count = bytes / alignment.value();

  IRBuilder<> builder(&operation);
  IntegerType* piece = builder.getIntNTy(8 * alignment.value());
  const auto read = [&](Value* index) -> Value* {
    if (transfer)
      return builder.CreateAlignedLoad(
          piece, builder.CreateInBoundsGEP(piece, transfer->getRawSource(), index), alignment);
    return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(operation).getValue(), piece),
                             builder.getInt(APInt::getSplat(piece->getBitWidth(), APInt(8, 1))));
  };
  const auto write = [&](Value* index, Value* value) {
    builder.CreateAlignedStore(
        value, builder.CreateInBoundsGEP(piece, operation.getRawDest(), index), alignment);
  };

  if (count <= most_unrolled) {
    SmallVector<Value*> pieces;
    for (std::uint64_t index = 0; index < count; ++index)
      pieces.push_back(read(builder.getInt64(index)));
    for (const auto [index, value] : enumerate(pieces))
      write(builder.getInt64(index), value);
  } else if (element && !isa<MemMoveInst>(operation)) {
    const auto [body, index] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), operation.getIterator());
    builder.SetInsertPoint(body);
    builder.SetCurrentDebugLocation(operation.getDebugLoc());
    write(index, read(index));
  } else {
    return;
  }
  operation.eraseFromParent();
}

} // namespace heddle::codegen

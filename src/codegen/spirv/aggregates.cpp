#include "codegen/spirv/retyping.h"

namespace heddle::spirv {

using namespace llvm;

namespace {

struct Leaf {
  Type* type;
  std::uint64_t offset;
};

std::optional<unsigned> member_count(Type* type) {
  if (const auto* vector = dyn_cast<FixedVectorType>(type))
    return vector->getNumElements();
  if (!type->isAggregateType())
    return std::nullopt;
  return type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
}

Type* member_type(Type* type, unsigned index) {
  return GetElementPtrInst::getTypeAtIndex(type, std::uint64_t{index});
}

class AggregateSplitting final : public Retyping {
public:
  using Retyping::Retyping;

private:
  SmallVector<Leaf> leaves(Type* type, std::uint64_t start = 0) const {
    const std::optional<unsigned> count = member_count(type);
    if (!count)
      return {{type, start}};
    SmallVector<Leaf> all;
    auto* structure = dyn_cast<StructType>(type);
    for (unsigned index = 0; index < *count; ++index) {
      Type* member = member_type(type, index);
      const std::uint64_t offset = structure
                                       ? data_.getStructLayout(structure)->getElementOffset(index)
                                       : data_.getTypeAllocSize(member) * index;
      all.append(leaves(member, start + offset));
    }
    return all;
  }

  /// The number of the first leaf of a nested member.
  unsigned first_leaf(Type* type, ArrayRef<unsigned> path) const {
    unsigned first = 0;
    for (const unsigned step : path) {
      for (unsigned index = 0; index < step; ++index)
        first += leaves(member_type(type, index)).size();
      type = member_type(type, step);
    }
    return first;
  }

  SmallVector<Type*, 2> piece_types(Type* type) const override {
    if (!member_count(type))
      return {};
    return to_vector<2>(map_range(leaves(type), [](Leaf leaf) { return leaf.type; }));
  }

  Pieces split_input(Value& input) override {
    Pieces all;
    for (unsigned index = 0; index < *member_count(input.getType()); ++index)
      all.append(pieces(cast<Constant>(input).getAggregateElement(index)));
    return all;
  }

  Value* is_index(Value* index, std::size_t number) {
    return builder_.CreateICmpEQ(index, ConstantInt::get(index->getType(), number));
  }

  /// Goes by way of one integer, which may be of any width.
  Pieces reinterpret(const Pieces& from, Type* type) {
    Type* whole = builder_.getIntNTy(type->getPrimitiveSizeInBits());
    Value* bits = Constant::getNullValue(whole);
    for (auto [index, piece] : enumerate(from)) {
      const unsigned width = piece->getType()->getScalarSizeInBits();
      Value* part =
          builder_.CreateZExt(builder_.CreateBitCast(piece, builder_.getIntNTy(width)), whole);
      bits = index ? builder_.CreateOr(bits, builder_.CreateShl(part, index * width)) : part;
    }
    Pieces result;
    const unsigned width = type->getScalarSizeInBits();
    for (unsigned index = 0; index < member_count(type).value_or(1); ++index)
      result.push_back(builder_.CreateBitCast(
          builder_.CreateTrunc(builder_.CreateLShr(bits, index * width), builder_.getIntNTy(width)),
          type->getScalarType()));
    return result;
  }

  std::optional<Pieces> rewrite(Instruction& instruction) override {
    Pieces result;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      for (const Leaf leaf : leaves(load->getType()))
        result.push_back(load_piece(*load, leaf.type, leaf.offset));
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      for (auto [leaf, piece] : zip(leaves(store->getAccessType()), operand(*store, 0)))
        store_piece(*store, piece, leaf.offset);
    } else if (auto* extract = dyn_cast<ExtractValueInst>(&instruction)) {
      const unsigned first = first_leaf(extract->getOperand(0)->getType(), extract->getIndices());
      append_range(result,
                   ArrayRef(operand(*extract, 0)).slice(first, leaves(extract->getType()).size()));
    } else if (auto* insert = dyn_cast<InsertValueInst>(&instruction)) {
      result = operand(*insert, 0);
      copy(operand(*insert, 1),
           result.begin() + first_leaf(insert->getType(), insert->getIndices()));
    } else if (isa<ExtractElementInst>(instruction)) {
      for (auto [index, piece] : enumerate(operand(instruction, 0)))
        result = {index ? builder_.CreateSelect(is_index(instruction.getOperand(1), index), piece,
                                                result.front())
                        : piece};
    } else if (isa<InsertElementInst>(instruction)) {
      for (auto [index, piece] : enumerate(operand(instruction, 0)))
        result.push_back(builder_.CreateSelect(is_index(instruction.getOperand(2), index),
                                               instruction.getOperand(1), piece));
    } else if (isa<BitCastInst>(instruction)) {
      result = reinterpret(operand(instruction, 0), instruction.getType());
    } else {
      return std::nullopt;
    }
    return result;
  }
};

} // namespace

Status split_aggregates(codegen::Kernel& kernel) { return AggregateSplitting(kernel).run(); }

} // namespace heddle::spirv

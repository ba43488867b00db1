#include "codegen/cpu/registers.h"

#include "ir/rewrite.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

unsigned lanes_of(const Type* type) {
  const auto* vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 0;
}

class VectorSplitter {
public:
  VectorSplitter(Function& function, unsigned lanes)
      : function_(function), lanes_(lanes), builder_(function.getContext()) {}

  void run() {
    for (Instruction* instruction : ir::in_dominance_order(function_)) {
      if (!is_wide(instruction) &&
          none_of(instruction->operands(), [&](Value* operand) { return is_wide(operand); }))
        continue;
      builder_.SetInsertPoint(instruction);
      if (split(*instruction))
        replaced_.push_back(instruction);
      else
        keep_whole(*instruction);
    }
    for (Instruction* instruction : replaced_)
      if (auto* phi = dyn_cast<PHINode>(instruction))
        fill_phi(*phi);
    ir::erase_all(replaced_);
  }

private:
  using Pieces = SmallVector<Value*, 4>;

  bool is_wide(const Value* value) const {
    return lanes_of(value->getType()) > lanes_ && lanes_of(value->getType()) % lanes_ == 0;
  }
  unsigned count(const Value* value) const { return lanes_of(value->getType()) / lanes_; }
  Type* piece_type(const Value* value) const {
    return FixedVectorType::get(value->getType()->getScalarType(), lanes_);
  }

  Value* cut(Value* wide, unsigned number) {
    return builder_.CreateShuffleVector(wide, createSequentialMask(number * lanes_, lanes_, 0));
  }

  /// A value that is not wide stands for each of its own pieces.
  Value* piece(Value* value, unsigned number) {
    if (!is_wide(value))
      return value;
    return isa<Constant>(value) ? cut(value, number) : pieces_.at(value)[number];
  }

  bool define(Instruction& wide, unsigned pieces, function_ref<Value*(unsigned)> make) {
    const Pieces made(map_range(seq(pieces), make));
    pieces_[&wide] = made;
    return true;
  }

  void keep_whole(Instruction& instruction) {
    for (Use& operand : instruction.operands())
      if (is_wide(operand) && !isa<Constant>(operand))
        operand.set(concatenateVectors(builder_, pieces_.at(operand)));
    if (!is_wide(&instruction))
      return;
    builder_.SetInsertPoint(instruction.getNextNode());
    define(instruction, count(&instruction),
           [&](unsigned number) { return cut(&instruction, number); });
  }

  bool split(Instruction& instruction) {
    if (isa<PHINode>(instruction))
      return define(instruction, count(&instruction),
                    [&](unsigned) { return builder_.CreatePHI(piece_type(&instruction), 0); });
    if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction))
      return split_shuffle(*shuffle);
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction))
      return split_intrinsic(*call);
    if (isa<LoadInst, StoreInst>(instruction))
      return split_access(instruction);
    if (isa<InsertElementInst, ExtractElementInst>(instruction))
      return split_element(instruction);
    if (isa<BitCastInst>(instruction) &&
        lanes_of(instruction.getType()) != lanes_of(instruction.getOperand(0)->getType()))
      return false;
    if (!isa<UnaryOperator, BinaryOperator, CmpInst, CastInst, SelectInst, FreezeInst,
             GetElementPtrInst>(instruction))
      return false;
    return define(instruction, count(&instruction), [&](unsigned number) {
      Instruction* copy = instruction.clone();
      for (Use& operand : copy->operands())
        operand.set(piece(operand, number));
      copy->mutateType(piece_type(&instruction));
      return builder_.Insert(copy);
    });
  }

  void fill_phi(PHINode& phi) {
    for (const auto [number, narrow] : enumerate(pieces_.at(&phi)))
      for (const auto [value, block] : zip(phi.incoming_values(), phi.blocks())) {
        builder_.SetInsertPoint(block->getTerminator());
        cast<PHINode>(narrow)->addIncoming(piece(value, number), block);
      }
  }

  bool split_element(Instruction& instruction) {
    const auto* index = dyn_cast<ConstantInt>(instruction.operands().end()[-1]);
    Value* vector = instruction.getOperand(0);
    if (!index || index->getZExtValue() >= lanes_of(vector->getType()))
      return false;
    const unsigned holder = index->getZExtValue() / lanes_;
    const unsigned lane = index->getZExtValue() % lanes_;
    if (isa<ExtractElementInst>(instruction)) {
      instruction.replaceAllUsesWith(builder_.CreateExtractElement(piece(vector, holder), lane));
      return true;
    }
    return define(instruction, count(vector), [&](unsigned number) {
      Value* old = piece(vector, number);
      return number == holder ? builder_.CreateInsertElement(old, instruction.getOperand(1), lane)
                              : old;
    });
  }

  /// Gathers the elements of `mask` from the pieces of a shuffle's operands, one piece at a time.
  Value* shuffle_pieces(ShuffleVectorInst& shuffle, ArrayRef<int> mask) {
    const int operand_lanes = static_cast<int>(lanes_of(shuffle.getOperand(0)->getType()));
    const int size = is_wide(shuffle.getOperand(0)) ? static_cast<int>(lanes_) : operand_lanes;
    Value* result =
        PoisonValue::get(FixedVectorType::get(shuffle.getType()->getScalarType(), mask.size()));
    for (int first = 0; first < 2 * operand_lanes; first += size) {
      SmallVector<int> picked;
      SmallVector<int> merged;
      for (const auto [lane, element] : enumerate(mask)) {
        const bool is_here = element >= first && element < first + size;
        picked.push_back(is_here ? element - first : PoisonMaskElem);
        merged.push_back(static_cast<int>(is_here ? mask.size() + lane : lane));
      }
      if (all_of(picked, [](int element) { return element == PoisonMaskElem; }))
        continue;
      Value* source =
          piece(shuffle.getOperand(first / operand_lanes), first % operand_lanes / size);
      if (!ShuffleVectorInst::isIdentityMask(picked, size))
        source = builder_.CreateShuffleVector(source, picked);
      result =
          isa<PoisonValue>(result) ? source : builder_.CreateShuffleVector(result, source, merged);
    }
    return result;
  }

  bool split_shuffle(ShuffleVectorInst& shuffle) {
    const ArrayRef<int> mask = shuffle.getShuffleMask();
    if (is_wide(&shuffle))
      return define(shuffle, count(&shuffle), [&](unsigned number) {
        return shuffle_pieces(shuffle, mask.slice(std::size_t{number} * lanes_, lanes_));
      });
    shuffle.replaceAllUsesWith(shuffle_pieces(shuffle, mask));
    return true;
  }

  Value* piece_address(Value* address, const Value* data, unsigned number) {
    return builder_.CreateConstGEP1_32(data->getType()->getScalarType(), address, number * lanes_);
  }

  Align piece_alignment(Align whole, const Value* data) const {
    return commonAlignment(whole, function_.getDataLayout().getTypeStoreSize(piece_type(data)));
  }

  bool split_access(Instruction& access) {
    Value* data = isa<LoadInst>(access) ? &access : access.getOperand(0);
    const DataLayout& layout = function_.getDataLayout();
    Type* element = data->getType()->getScalarType();
    if (layout.getTypeSizeInBits(element) != layout.getTypeAllocSizeInBits(element))
      return false;
    const Align alignment = piece_alignment(getLoadStoreAlignment(&access), data);
    return define(access, count(data), [&](unsigned number) -> Value* {
      Value* address = piece_address(getLoadStorePointerOperand(&access), data, number);
      if (data == &access)
        return builder_.CreateAlignedLoad(piece_type(data), address, alignment);
      return builder_.CreateAlignedStore(piece(data, number), address, alignment);
    });
  }

  bool split_intrinsic(IntrinsicInst& call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    Value* data = call.getType()->isVoidTy() ? call.getArgOperand(0) : &call;
    if (id == Intrinsic::vector_reduce_or || id == Intrinsic::vector_reduce_and) {
      Value* mask = call.getArgOperand(0);
      Value* combined = piece(mask, 0);
      for (const unsigned number : seq(1u, count(mask)))
        combined = builder_.CreateBinOp(
            static_cast<Instruction::BinaryOps>(getArithmeticReductionInstruction(id)), combined,
            piece(mask, number));
      call.replaceAllUsesWith(builder_.CreateUnaryIntrinsic(id, combined));
      return true;
    }
    const bool is_contiguous = id == Intrinsic::masked_load || id == Intrinsic::masked_store;
    const bool is_scattered = id == Intrinsic::masked_gather || id == Intrinsic::masked_scatter;
    if (!is_wide(data) || !(is_contiguous || is_scattered || isTriviallyVectorizable(id)))
      return false;
    return define(call, count(data), [&](unsigned number) {
      SmallVector<Value*> arguments;
      for (Value* argument : call.args())
        arguments.push_back(is_contiguous && argument->getType()->isPointerTy()
                                ? piece_address(argument, data, number)
                                : piece(argument, number));
      CallInst* copy = builder_.CreateIntrinsic(data == &call ? piece_type(data) : call.getType(),
                                                id, arguments);
      copy->setAttributes(call.getAttributes());
      return copy;
    });
  }

  Function& function_;
  unsigned lanes_;
  IRBuilder<> builder_;
  DenseMap<const Value*, Pieces> pieces_;
  std::vector<Instruction*> replaced_;
};

} // namespace

void split_vectors(Function& function, unsigned lanes) { VectorSplitter(function, lanes).run(); }

} // namespace heddle::cpu

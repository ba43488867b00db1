// Matrices that a warp holds between its lanes, worked on with shuffles.
//
// They are tiles of eight rows. Four lanes share a row, and lane 4 * row + n holds the row's nth
// register. In a product the right factor is transposed, so its rows are the result's columns.
#include "frontend/ptx/addresses.h"
#include "frontend/ptx/families.h"
#include "frontend/ptx/reals.h"

namespace heddle::ptx {
namespace matrix_lowerings {

using ir::Op;

Value* from_lane(Emitter& ptx, Value* value, Value* lane) {
  llvm::SmallVector<Value*, 2> words;
  const unsigned bits = value->getType()->getPrimitiveSizeInBits();
  Value* whole = ptx.reinterpret(value, ptx.getIntNTy(bits));
  for (const unsigned word : llvm::seq(bits / 32))
    words.push_back(ptx.op(
        Op::ShuffleIndex, {ptx.getInt32(~0U), ptx.field(whole, word, 32), lane, ptx.getInt32(32)}));
  return ptx.reinterpret(ptx.pack(words), value->getType());
}

Value* own_row(Emitter& ptx) { return ptx.CreateLShr(ptx.op(Op::LaneIndex), 2); }

/// Of the two that a lane holds in a tile of 8 by 8.
Value* own_column(Emitter& ptx, unsigned which) {
  return ptx.CreateOr(ptx.CreateShl(ptx.CreateAnd(ptx.op(Op::LaneIndex), 3), 1), which);
}

/// All the numbers in one row of a tile, in the type that they are summed in.
llvm::SmallVector<Value*> gather_row(Emitter& ptx, const Operand& tile, Value* row, Type type,
                                     bool is_tf32) {
  const unsigned register_bits = std::max(type.bits(), 32U);
  Value* own = ptx.read(tile, b32.with_bits(register_bits));
  if (is_tf32)
    own = ptx.CreateAnd(own, 0xffff'e000);
  llvm::SmallVector<Value*> numbers;
  for (const unsigned holder : llvm::seq(4)) {
    Value* word = from_lane(ptx, own, ptx.CreateOr(ptx.CreateShl(row, 2), holder));
    for (const unsigned index : llvm::seq(register_bits / type.bits())) {
      Value* element = ptx.reinterpret(ptx.field(word, index, type.bits()), ptx.in_llvm(type));
      numbers.push_back(type.is_real()
                            ? widen_real(ptx, element, type)
                            : ptx.CreateIntCast(element, ptx.getInt32Ty(), type.is_signed()));
    }
  }
  return numbers;
}

void multiply(Emitter& ptx) {
  const auto shape = ptx.choose<std::pair<unsigned, unsigned>>({{"m16n8k4", {16, 4}},
                                                                {"m16n8k8", {16, 8}},
                                                                {"m16n8k16", {16, 16}},
                                                                {"m16n8k32", {16, 32}},
                                                                {"m8n8k4", {8, 4}},
                                                                {"m8n8k16", {8, 16}}});
  const bool is_tf32 = ptx.take("tf32") && ptx.take("tf32");
  const Type result = ptx.type(0);
  const Type left = is_tf32 ? f32 : ptx.type(1);
  const Type right = is_tf32 ? f32 : ptx.type(2);
  const Type addend = ptx.type(is_tf32 ? 1 : 3);
  const unsigned tile_depth = std::max(4U, 128 / left.bits());
  const auto summed_as = [](Type type) { return type == f64 ? f64 : type.is_real() ? f32 : b32; };
  if (!ptx.require(ptx.take("sync") && ptx.take("aligned") && ptx.take("row") && ptx.take("col") &&
                   shape && shape->second % tile_depth == 0 && left.bits() == right.bits() &&
                   left.elements == 1 && left.bits() >= 8 && result.bits() >= 16 &&
                   summed_as(result).bits() >= std::max(result.bits(), addend.bits()) &&
                   addend.bits() >= 16 &&
                   llvm::all_equal(
                       {summed_as(result), summed_as(left), summed_as(right), summed_as(addend)})))
    return;
  const unsigned tile_rows = shape->first / 8;
  const unsigned steps = shape->second / tile_depth;
  const auto per_register = [](Type type) { return type.is_narrow_real() ? 2U : 1U; };

  llvm::SmallVector<Value*> sums;
  for (const Operand& given : ptx.elements(3, 2 * tile_rows / per_register(addend))) {
    Value* word = ptx.read(given, addend.is_narrow_real() ? b32 : addend);
    for (const unsigned index : llvm::seq(per_register(addend)))
      sums.push_back(widen_real(ptx, ptx.field(word, index, addend.bits()), addend));
  }
  const auto left_tiles = ptx.elements(1, tile_rows * steps);
  for (const auto [step, right_tile] : llvm::enumerate(ptx.elements(2, steps))) {
    const std::array columns{gather_row(ptx, right_tile, own_column(ptx, 0), right, is_tf32),
                             gather_row(ptx, right_tile, own_column(ptx, 1), right, is_tf32)};
    for (const unsigned tile : llvm::seq(tile_rows)) {
      const auto row =
          gather_row(ptx, left_tiles[step * tile_rows + tile], own_row(ptx), left, is_tf32);
      for (const auto [which, column] : llvm::enumerate(columns))
        for (Value*& sum = sums[2 * tile + which]; const auto [a, b] : llvm::zip(row, column))
          sum = left.is_real() ? ptx.CreateFMA(a, b, sum) : ptx.CreateAdd(ptx.CreateMul(a, b), sum);
    }
  }

  for (Value*& sum : sums)
    sum = narrow_real(ptx, sum, result);
  const unsigned packed = per_register(result);
  for (const auto [index, target] : llvm::enumerate(ptx.elements(0, sums.size() / packed)))
    ptx.write(target, ptx.pack(llvm::ArrayRef(sums).slice(index * packed, packed)));
}

/// Lane 8 * n + r gives the address of row r of tile n.
void load(Emitter& ptx) {
  const auto count = ptx.choose<unsigned>({{"x1", 1}, {"x2", 2}, {"x4", 4}});
  const bool transposes = ptx.take("trans");
  if (!ptx.require(ptx.take("sync") && ptx.take("aligned") && ptx.take("m8n8") && count &&
                   ptx.type().bits() == 16))
    return;
  Value* base = ptx.op(Op::SharedBase);
  Value* address = read_address(ptx, 1, take_state_space(ptx));
  Value* offset = ptx.field(ptx.CreatePtrDiff(ptx.getInt8Ty(), address, base), 0, 32);
  ptx.op(Op::SyncWarp, ptx.getInt32(~0U));
  for (const auto [tile, target] : llvm::enumerate(ptx.elements(0, *count))) {
    const auto element = [&, tile = tile](unsigned which) {
      Value* row = transposes ? own_column(ptx, which) : own_row(ptx);
      Value* column = transposes ? own_row(ptx) : own_column(ptx, which);
      Value* start = ptx.CreatePtrAdd(base, from_lane(ptx, offset, ptx.CreateOr(row, 8 * tile)));
      return ptx.CreateLoad(ptx.getInt16Ty(), ptx.CreateGEP(ptx.getInt16Ty(), start, column));
    };
    ptx.write(target, ptx.pack({element(0), element(1)}));
  }
  ptx.op(Op::SyncWarp, ptx.getInt32(~0U));
}

constexpr Lowering all[] = {
    {"mma", multiply},
    {"ldmatrix", load},
};

} // namespace matrix_lowerings

Family matrix_family() { return matrix_lowerings::all; }

} // namespace heddle::ptx

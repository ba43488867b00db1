#include "codegen/cpu/gang.h"

#include "codegen/host/context.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <array>

namespace heddle::cpu {

using namespace llvm;

namespace {

constexpr unsigned most_rows = 4;

/// A block's axes with those of extent 1 last, so that a 1 x N block is tiled like an N x 1 block.
std::array<unsigned, 3> long_axes_first(Dim3 block) {
  std::array<unsigned, 3> axes{0, 1, 2};
  std::ranges::sort(axes, {}, [&](unsigned axis) { return std::pair(block[axis] == 1, axis); });
  return axes;
}

Value* emit_extent(IRBuilderBase& builder, Dim3 block, Value* block_record, unsigned axis) {
  if (block[axis] != 0)
    return builder.getInt32(block[axis]);
  return host::load_axis(builder, block_record, offsetof(host::Block, block_size), axis);
}

Value* emit_volume(IRBuilderBase& builder, Dim3 block, Value* block_record) {
  Value* volume = emit_extent(builder, block, block_record, 0);
  for (const unsigned axis : {1, 2})
    volume = builder.CreateMul(volume, emit_extent(builder, block, block_record, axis));
  return volume;
}

Value* emit_index(IRBuilderBase& builder, Marker marker, unsigned count) {
  if (count == 1)
    return builder.getInt32(0);
  CallInst* index = emit_marker(builder, marker, builder.getInt32Ty());
  index->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, count)));
  return index;
}

Value* emit_scaled_sum(IRBuilderBase& builder, Value* major, unsigned scale, Value* minor) {
  return builder.CreateAdd(builder.CreateMul(major, builder.getInt32(scale), "", true, true), minor,
                           "", true, true);
}

struct Placement {
  std::array<Value*, 3> index{};
  Value* inside = nullptr; ///< Whether the lane holds a thread of the block.
};

Placement place_linearly(IRBuilderBase& builder, const GangLayout& layout, Value* block_record) {
  Value* linear = emit_scaled_sum(builder, emit_gang(builder, layout), layout.width(),
                                  emit_lane(builder, layout));
  Placement placement;
  placement.inside =
      builder.CreateICmpULT(linear, emit_volume(builder, layout.block, block_record));
  const std::array<unsigned, 3> axes = long_axes_first(layout.block);
  for (const auto [position, axis] : enumerate(axes)) {
    if (position == 2 || layout.block[axes[position + 1]] == 1) {
      placement.index[axis] = std::exchange(linear, builder.getInt32(0));
      continue;
    }
    Value* extent = emit_extent(builder, layout.block, block_record, axis);
    placement.index[axis] = builder.CreateURem(linear, extent);
    linear = builder.CreateUDiv(linear, extent);
  }
  return placement;
}

Placement place_in_tiles(IRBuilderBase& builder, const GangLayout& layout) {
  const auto [across, down, deep] = long_axes_first(layout.block);
  Placement placement{.inside = builder.getTrue()};
  Value* rest = emit_gang(builder, layout);
  const auto place = [&](unsigned axis, Marker marker, unsigned size) {
    Value* tiles = builder.getInt32(divideCeil(layout.block[axis], size));
    placement.index[axis] = emit_scaled_sum(builder, builder.CreateURem(rest, tiles), size,
                                            emit_index(builder, marker, size));
    rest = builder.CreateUDiv(rest, tiles);
    if (layout.block[axis] % size != 0)
      placement.inside = builder.CreateAnd(
          builder.CreateICmpULT(placement.index[axis], builder.getInt32(layout.block[axis])),
          placement.inside);
  };
  place(across, Marker::Column, layout.columns);
  place(down, Marker::Row, layout.rows);
  placement.index[deep] = rest;
  return placement;
}

} // namespace

GangLayout GangLayout::choose(Dim3 block, unsigned width, bool whole_warps) {
  const auto [across, down, deep] = long_axes_first(block);
  if (whole_warps)
    width = warp_size;
  else if (block.volume() != 0)
    width = std::min<unsigned>(width, PowerOf2Ceil(block.volume()));
  const GangLayout in_order{block, width, 1, true};
  if (block.volume() == 0 || block[down] == 1)
    return in_order;

  const unsigned extent = block[across];
  if (whole_warps) {
    if (extent % width == 0)
      return {block, width, 1};
    const unsigned rows = width / extent;
    const bool tiles_are_warps =
        width % extent == 0 && (block[down] % rows == 0 || block[deep] == 1);
    return tiles_are_warps && rows <= most_rows ? GangLayout{block, extent, rows} : in_order;
  }

  GangLayout best{block, width, 1};
  for (unsigned rows = 2; rows <= most_rows && width / rows >= 4; rows *= 2)
    if (const GangLayout tile{block, width / rows, rows}; tile.max_gangs() < best.max_gangs())
      best = tile;
  // Narrow blocks leave columns empty, and wide gangs are no use to them.
  best.columns = std::min<unsigned>(best.columns, PowerOf2Ceil(extent));
  return extent <= 2 && width > 1 ? in_order : best;
}

unsigned GangLayout::max_gangs() const {
  if (linear)
    return divideCeil(block.volume() != 0 ? block.volume() : max_block_threads, width());
  const auto [across, down, deep] = long_axes_first(block);
  return divideCeil(block[across], columns) * divideCeil(block[down], rows) * block[deep];
}

Value* GangLayout::emit_gang_count(IRBuilderBase& builder, Value* block_record) const {
  if (block.volume() != 0)
    return builder.getInt32(max_gangs());
  return builder.CreateUDiv(
      builder.CreateAdd(emit_volume(builder, block, block_record), builder.getInt32(width() - 1)),
      builder.getInt32(width()));
}

Value* emit_lane(IRBuilderBase& builder, const GangLayout& layout) {
  return emit_scaled_sum(builder, emit_index(builder, Marker::Row, layout.rows), layout.columns,
                         emit_index(builder, Marker::Column, layout.columns));
}

Value* emit_gang(IRBuilderBase& builder, const GangLayout& layout) {
  return emit_index(builder, Marker::Gang, layout.max_gangs());
}

void place_threads(Function& kernel, const GangLayout& layout) {
  BasicBlock& entry = kernel.getEntryBlock();
  for (AllocaInst* variable : ir::collect<AllocaInst>(kernel))
    variable->moveBefore(entry.begin());
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  Placement placement = layout.linear
                            ? place_linearly(builder, layout, kernel.getArg(host::BlockParameter))
                            : place_in_tiles(builder, layout);
  Value* lane = emit_lane(builder, layout);
  const bool is_whole = layout.block.volume() == std::uint64_t{layout.max_gangs()} * layout.width();
  if (!is_whole) {
    Instruction* outside =
        SplitBlockAndInsertIfElse(placement.inside, builder.GetInsertPoint(), /*Unreachable=*/true);
    ReplaceInstWithInst(outside, ReturnInst::Create(kernel.getContext()));
  }

  for (CallInst* call : ir::collect<CallInst>(kernel)) {
    if (const std::optional<ir::Op> op = ir::op_of(*call); op == ir::Op::ThreadIndex)
      ir::replace(*call, placement.index[ir::axis_of(*call)]);
    else if (op == ir::Op::LaneIndex)
      ir::replace(*call, lane);
  }
}

} // namespace heddle::cpu

// A gang is the set of threads that run together in the lanes of LLVM vectors.
#pragma once

#include "codegen/cpu/markers.h"
#include "protocol/dim3.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::cpu {

/// How a block is divided into gangs. A gang is a tile of `rows` by `columns` threads, so that with
/// 16-wide blocks a 32-lane load is two contiguous pieces rather than a gather.
struct GangLayout {
  Dim3 block; ///< As in Specialisation: an extent of 0 is not known.
  unsigned columns = 1;
  unsigned rows = 1;
  /// Whether the tile is cut from the block's threads in linear order, whatever their coordinates.
  bool linear = false;

  /// The best tile of at most `width` lanes. With `whole_warps`, each gang is exactly one warp.
  static GangLayout choose(Dim3 block, unsigned width, bool whole_warps);

  unsigned width() const { return columns * rows; }
  unsigned max_gangs() const;
  /// The number of gangs, given the address of the host::Block.
  llvm::Value* emit_gang_count(llvm::IRBuilderBase& builder, llvm::Value* block_record) const;
};

/// The thread's lane within its gang, from markers.
llvm::Value* emit_lane(llvm::IRBuilderBase& builder, const GangLayout& layout);
/// The index of the thread's gang, from a marker.
llvm::Value* emit_gang(llvm::IRBuilderBase& builder, const GangLayout& layout);

/// Places the thread in its gang.
///
/// Needs:  a kernel with the parameters of host::KernelParameter.
/// Leaves: ThreadIndex and LaneIndex as arithmetic on markers. Lanes that fall outside the block
///         return at once, like any other thread that exits.
void place_threads(llvm::Function& kernel, const GangLayout& layout);

} // namespace heddle::cpu
